import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    outDir: "../actionblocks_server/site",
    emptyOutDir: true,
    assetsDir: "static",
    license: { fileName: "licenses.md" },
  },
  server: { proxy: { "/hub": { target: "http://127.0.0.1:5080", ws: true } } },
});
