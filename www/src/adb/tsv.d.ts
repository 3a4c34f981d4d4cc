// `build.js` bundles such a file as its text.
declare module "*.tsv" {
  const text: string;
  export default text;
}
