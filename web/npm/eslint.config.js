import page from "../../www/eslint.config.js";

export default page;
