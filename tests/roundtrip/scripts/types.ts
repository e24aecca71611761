// Prints what the checker takes each expression of the project in the current folder for.
//
// A line has the file, the first and the last byte, and the kinds of value, parted by tabs. A kind is
// `number` or `array`, or `array/number` for an element, or `class B A` for a class and its ancestors.

import * as ts from "typescript";

const PRIMITIVES: [ts.TypeFlags, string][] = [
  [ts.TypeFlags.Any, "any"],
  [ts.TypeFlags.Unknown, "unknown"],
  [ts.TypeFlags.Never, "never"],
  [ts.TypeFlags.Void, "void"],
  [ts.TypeFlags.Null | ts.TypeFlags.Undefined, "null"],
  [ts.TypeFlags.NumberLike, "number"],
  [ts.TypeFlags.StringLike, "string"],
  [ts.TypeFlags.BooleanLike, "boolean"],
];

const DEEPEST_ELEMENT = 3;

function lineage(checker: ts.TypeChecker, type: ts.Type): string[] {
  const declared = checker.getDeclaredTypeOfSymbol(type.symbol);
  const bases = declared.getBaseTypes()?.filter((base) => base.getSymbol()) ?? [];
  return [type.symbol.name, ...bases.flatMap((base) => lineage(checker, base))];
}

function kinds(checker: ts.TypeChecker, type: ts.Type, depth: number): string[] {
  const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
  if (primitive) return [primitive[1]];
  if (type.isUnion()) return type.types.flatMap((part) => kinds(checker, part, depth));
  if (type.flags & ts.TypeFlags.Instantiable) {
    const bound = checker.getBaseConstraintOfType(type);
    return bound ? kinds(checker, bound, depth) : ["unknown"];
  }
  if (type.isIntersection()) {
    const parts = type.types.map((part) => kinds(checker, part, depth));
    return parts.find(([first]) => first !== "object") ?? ["object"];
  }
  if (checker.isArrayType(type) || checker.isTupleType(type)) {
    const element = depth < DEEPEST_ELEMENT ? type.getNumberIndexType() : undefined;
    const inner = element ? kinds(checker, element, depth + 1) : [];
    return ["array", ...inner.map((kind) => `array/${kind}`)];
  }
  if (type.getCallSignatures().length + type.getConstructSignatures().length > 0) return ["function"];
  const flags = type.getSymbol()?.flags ?? ts.SymbolFlags.None;
  const isNamed = flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface);
  return [isNamed ? ["class", ...lineage(checker, type)].join(" ") : "object"];
}

function report(checker: ts.TypeChecker, file: ts.SourceFile): void {
  const bytes = (offset: number): number => new TextEncoder().encode(file.text.slice(0, offset)).length;
  const visit = (node: ts.Node): void => {
    if (ts.isTypeNode(node) || ts.isDecorator(node)) return;
    if (ts.isExpression(node) && !("name" in node.parent && node.parent.name === node)) {
      const found = new Set(kinds(checker, checker.getTypeAtLocation(node), 0));
      console.log([file.fileName, bytes(node.getStart()), bytes(node.end), ...found].join("\t"));
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
}

const written: unknown = ts.readConfigFile("tsconfig.json", ts.sys.readFile).config;
const { fileNames, options } = ts.parseJsonConfigFileContent(written, ts.sys, ".");
const program = ts.createProgram(fileNames, options);
for (const file of program.getSourceFiles().filter((one) => !one.isDeclarationFile)) {
  report(program.getTypeChecker(), file);
}
