import "@fontsource/chakra-petch/latin-500.css";
import "@fontsource/chakra-petch/latin-700.css";
import "./styles/base.css";
import "./styles/menus.css";
import "./styles/match.css";
import { createRoot } from "react-dom/client";
import { Page } from "./ui/Page";

createRoot(document.getElementById("root") as HTMLElement).render(<Page />);
