// npm run bench -- [NAME [WORD...]] runs test/bench/NAME.js, which may import the source. The default is `tasks`.
import { register } from "node:module";

register("./load-typescript.js", import.meta.url);
const [name = "tasks"] = process.argv.splice(2, 1);
await import(`../test/bench/${name}.js`);
