// Whether a name is declared where it stands, and how far that reaches.
import { isFunction } from "../declarations.ts";
import type { ParsedFile, Tree } from "../tree.ts";
import { familyOf, isType, type Owner, ownerOf, ownersAround } from "./owners.ts";

export interface Binding {
  readonly level: "top" | "member" | "local" | "import";
  readonly kind: "function" | "type" | "value";
  /** The declaration, parameter or assignment. */
  readonly declarer: Tree;
  /** Where the bare name means this. Absent for a member that is reached only through an object. */
  readonly scope?: Tree;
  /** Of a member. */
  readonly owner?: Owner;
  /** A member of an object literal or of a type without a name, which may well stand for another type's. */
  readonly isLoose?: boolean;
  readonly isParameter?: boolean;
}

const WRAPPER =
  /^(pattern_list|(tuple|list|array|object|rest|(list|dictionary)_splat|pair|(object_)?assignment|ref|mut|reference|slice|or|(tuple_)?struct|field|match|captured)_pattern|expression_list|left_assignment_list|destructured_parameter|rest_assignment|as_pattern_target|variable_name|setter|scope_resolution|type|(pointer|array|function|reference|parenthesized|attributed|init|structured_binding)_declarator)$/;
const NOT_BOUND = /^(value|right|type|key|size|scope|parameters|condition)$/;
/** The types of node that declare a name, by the role of that name in them. */
const DECLARERS: Readonly<Record<string, RegExp>> = {
  name:
    /(_declaration|_definition|_item|_spec|_specifier|_declarator|_signature|_elem|parameter|_def|_variant|_constant|_alias)$|^(class|module|(singleton_)?method|enumerator|enum_(body|assignment|case)|named_expression|function_expression|generator_function|internal_module|enhanced_for_statement|resource|local_function_statement|declaration_(expression|pattern)|associated_type|instanceof_expression|property_element)$/,
  left:
    /^((augmented_|operator_)?assignment|for(each|_in)?_statement|for_in_clause|short_var_declaration|range_clause|type_alias_statement)$/,
  pattern: /^(let_(declaration|condition)|for(_expression)?|match_arm|(required_|optional_)?parameter)$/,
  declarator: /^(function_definition|(field_|(optional_)?parameter_)?declaration|type_definition|for_range_loop)$/,
  parameter: /^(arrow_function|catch_clause)$/,
  parameters: /^lambda_expression$/,
  alias: /^(as_pattern|type_switch_statement)$/,
  property: /^field_definition$/,
  none:
    /^((formal_|lambda_|method_|block_|closure_|inferred_)?parameters|typed?_parameter|(const|property)_element|exception_variable)$/,
};
const PARAMETERS = /parameters$|parameter_list$/;
const BLOCK =
  /^((statement_|constructor_)?block|constructor_body|compound_statement|(enhanced_)?for(each|_in)?_statement|for_(expression|range_loop)|catch_clause|match_arm|(if|while)_(statement|expression)|\w+_switch_statement|\w+_case|try_with_resources_statement|using_statement)$/;
const COMPREHENSION = /_comprehension$|^generator_expression$/;
const SHAPE = /^(object|object_type|struct_type|interface_type)$/;

export function bindingAt(leaf: Tree, file: ParsedFile): Binding | undefined {
  const { language } = file;
  let node = leaf;
  while (node.parent && WRAPPER.test(node.parent.type) && isBoundIn(node, node.parent)) node = node.parent;
  const declarer = node.parent;
  const role = node.role ?? "none";
  if (!declarer || !Object.hasOwn(DECLARERS, role) || !DECLARERS[role].test(declarer.type)) {
    return assignedMember(leaf, file);
  }
  if (isOnlyUse(leaf, node, declarer, language)) return undefined;
  const kind = kindOf(leaf, declarer, language);
  const list = [declarer, declarer.parent].find((around) => around && PARAMETERS.test(around.type));
  if (list) return parameter(declarer, list, kind, language);
  if (language === "go" && declarer.type === "method_declaration") {
    return { level: "member", kind, declarer, owner: ownerOf(declarer, language) };
  }
  const isOwnScope = kind === "value" || /^(function_expression|generator_function)$/.test(declarer.type);
  const isHoisted = familyOf(language) === "javascript" && declarer.parent?.type === "variable_declaration";
  const hasBlocks = !/^(python|ruby|php)$/.test(language) && !isHoisted;
  for (const scope of [...isOwnScope && declarer.type !== "enum_case" ? [declarer] : [], ...declarer.ancestors()]) {
    const isConstant = leaf.type === "constant" || (language === "php" && kind === "type");
    if (isConstant || declarer.type.startsWith("preproc_")) break;
    if (isType(scope, language)) return member(leaf, { kind, declarer, scope }, language);
    if (SHAPE.test(scope.type) && !isType(scope.parent!, language)) return looseMember(scope, kind, declarer, file);
    const isNamespace = /^(internal_module|module|ambient_declaration)$/.test(scope.parent?.type ?? "");
    if (isFunction(scope) || COMPREHENSION.test(scope.type) || (hasBlocks && BLOCK.test(scope.type) && !isNamespace)) {
      return isDeclaredOutside(leaf, scope, language) ? undefined : { level: "local", kind, declarer, scope };
    }
  }
  const inner = declarer.ancestors().find(({ type }) => /^(mod_item|internal_module)$/.test(type));
  return { level: "top", kind, declarer, scope: inner ?? file.root };
}

function isBoundIn({ role, type }: Tree, parent: Tree): boolean {
  if (parent.type === "field_pattern") return role === "pattern" || type === "shorthand_field_identifier";
  return parent.type === "pair_pattern" ? role === "value" : !NOT_BOUND.test(role ?? "");
}

/** A constructor, `struct cart *c` and a constant in a pattern stand where declarations do. */
function isOnlyUse(leaf: Tree, node: Tree, declarer: Tree, language: string): boolean {
  if (/(con|de)structor_declaration$/.test(declarer.type)) return true;
  if (declarer.type.endsWith("_specifier")) return !declarer.field("body");
  if (language === "rust") return node.role === "pattern" && /^\p{Lu}/u.test(leaf.text);
  return language === "cpp" && node.role === "declarator" && !declarer.field("type");
}

function kindOf(leaf: Tree, declarer: Tree, language: string): Binding["kind"] {
  if (isType(declarer, language) || /^(type_identifier|namespace_identifier)$/.test(leaf.type)) return "type";
  if (/^(mod_item|(internal_)?module|type_(parameter|alias_statement)|delegate_declaration)$/.test(declarer.type)) {
    return "type";
  }
  const value = declarer.field("value");
  const isNamed = leaf.role === "name" || leaf.parent!.type === "setter";
  const isCallable = leaf.parent!.type === "function_declarator" ||
    (isNamed && /function|method|macro/.test(declarer.type));
  return isCallable || (value && isFunction(value) && !/parameter/.test(declarer.type)) ? "function" : "value";
}

function parameter(declarer: Tree, list: Tree, kind: Binding["kind"], language: string): Binding {
  let scope = list.parent!;
  while (scope.type.endsWith("_declarator")) scope = scope.parent!;
  const isProperty = kind === "value" && (isType(scope, language) || declarer.type === "property_promotion_parameter" ||
    declarer.children.some(({ type }) => /^(accessibility_modifier|readonly)$/.test(type)));
  const owner = isProperty ? ownersAround(declarer, language)[0] : undefined;
  return { level: owner ? "member" : "local", kind, declarer, scope, owner, isParameter: true };
}

function member(leaf: Tree, found: Pick<Binding, "kind" | "declarer"> & { scope: Tree }, language: string): Binding {
  const isSeenBare = /^(python|java|csharp|cpp|ruby)$/.test(language) || found.scope.type === "enum_declaration";
  if (language === "ruby" && found.kind === "value" && leaf.type === "identifier") return { ...found, level: "local" };
  return {
    ...found,
    level: "member",
    scope: isSeenBare ? found.scope : undefined,
    owner: ownerOf(found.scope, language),
  };
}

function looseMember(shape: Tree, kind: Binding["kind"], declarer: Tree, file: ParsedFile): Binding {
  if (isExports(shape)) return { level: "top", kind, declarer };
  const holder = shape.parent?.type === "variable_declarator" ? shape.parent : undefined;
  const alias = shape.ancestors().find(({ type }) => !/^(union|intersection|parenthesized)_type$/.test(type));
  if (alias?.type === "type_alias_declaration") {
    return { level: "member", kind, declarer, owner: ownerOf(alias, file.language) };
  }
  return { level: "member", kind, declarer, owner: { name: holder?.field("name")?.text ?? "" }, isLoose: true };
}

/** Whether this is the object of `module.exports = { … }`. */
export function isExports(object: Tree | undefined): boolean {
  return object?.parent?.type === "assignment_expression" && object.parent.field("left")?.text === "module.exports";
}

function isDeclaredOutside(leaf: Tree, scope: Tree, language: string): boolean {
  return language === "python" && /\b(global|nonlocal)\b/.test(scope.text) &&
    scope.all((node) => node !== scope && isFunction(node)).some(({ type, parts }) =>
      /^(global|nonlocal)_statement$/.test(type) && parts.some(({ text }) => text === leaf.text)
    );
}

/** `self.total = 0`, `exports.total = …`, `{ total: () => … }` and `attr_reader :total` declare without a declaration. */
function assignedMember(leaf: Tree, file: ParsedFile): Binding | undefined {
  const [access, declarer] = [leaf.parent, leaf.parent?.parent];
  if (!access || !declarer) return undefined;
  const owned = (kind: Binding["kind"]): Binding | undefined => {
    const [owner] = ownersAround(leaf, file.language);
    return owner && { level: "member", kind, declarer, owner };
  };
  if (leaf.type === "simple_symbol") {
    return /^attr_/.test(declarer.field("method")?.text ?? "") ? owned("value") : undefined;
  }
  if (access.type === "pair" && leaf.role === "key" && declarer.type === "object") {
    return isFunction(access.field("value")!) ? looseMember(declarer, "function", access, file) : undefined;
  }
  const isAssigned = access.role === "left" && /^assignment(_expression)?$/.test(declarer.type);
  if (!isAssigned || !/^(attribute|property)$/.test(leaf.role ?? "")) return undefined;
  const [object, value] = [access.field("object")?.text ?? "", declarer.field("right")];
  const kind = value && isFunction(value) ? "function" : "value";
  if (/^(module\.)?exports$/.test(object)) return { level: "top", kind, declarer };
  return /^(self|this|[\w$]+\.prototype)$/.test(object) ? owned(kind) : undefined;
}
