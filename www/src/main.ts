// The page. Each panel reads and writes `state.ts`, or `phone/state.ts`, and knows no other panel.

import { mountFiles } from "./files";
import { mountDetails } from "./panels/details";
import { mountFigures } from "./panels/figures";
import { mountInput } from "./panels/input";
import { mountModel } from "./panels/model";
import { mountModelDialog } from "./panels/model-dialog";
import { mountOptions } from "./panels/options";
import { mountOutput } from "./panels/output";
import { mountPolicy } from "./panels/policy";
import { mountRealPhone } from "./panels/real-phone";
import { mountScreen } from "./panels/screen";
import { mountSearch } from "./panels/search";
import { mountTree } from "./panels/tree";
import { mountPhone } from "./phone/panels";
import { startPruning } from "./pruner/client";
import { mountIcons } from "./ui/icons";
import { mountTheme } from "./ui/theme";
import { mountViews } from "./views";

mountTheme();
mountIcons();
mountFiles();
mountInput();
mountOptions();
mountScreen();
mountOutput();
mountFigures();
mountTree();
mountSearch();
mountDetails();
mountPolicy();
mountRealPhone();
mountModel();
mountModelDialog();
mountPhone();
mountViews();
startPruning();
