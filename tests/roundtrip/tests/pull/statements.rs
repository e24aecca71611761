//! Each snapshot shows edits of a script, a few at a time, above what they do to its TypeScript.

use gdts::Style;
use gdts_roundtrip::{Files, describe, tsc};
use similar::TextDiff;

use crate::{SHOP, built, edited, pull, pulled};

/// In another hand than `shop.ts`, and with other kinds of member.
const MENU: &str = include_str!("menu.ts");

type Edits<'a> = &'a [(&'a str, &'a str)];

fn diff(before: &str, after: &str) -> String {
    let diff = TextDiff::from_lines(before, after).unified_diff().context_radius(1).to_string();
    diff.lines().filter(|line| !line.starts_with("@@")).map(|line| format!("{line}\n")).collect()
}

/// `own` is an edit of the TypeScript since the script was built.
fn case(original: &str, own: Edits, edits: Edits) -> String {
    let (base, typescript) = (built(original, Style::Idiomatic), edited(original, own));
    let script = edited(&base, edits);
    let pulled = pull(&typescript, Style::Idiomatic, &base, &script);
    let conflicts = pulled.conflicts.iter().map(|found| format!("conflict in {}\n", found.member));
    let result = diff(original, pulled.text.as_deref().unwrap_or(original));
    let (script, problems) = (diff(&base, &script), describe(&pulled.diagnostics));
    format!(
        "===== GDScript\n{script}----- TypeScript\n{result}{problems}{}\n",
        String::from_iter(conflicts)
    )
}

fn cases(original: &str, all: &[Edits]) -> String {
    all.iter().map(|edits| case(original, &[], edits)).collect()
}

const WITHIN_A_LINE: &[Edits] = &[
    &[("\"before\"", "\"after\""), ("+ 107", "- 7"), ("rows[0]", "rows[2]")],
    &[("> 109", "> 109 and scale > 0"), ("== 112", "!= 112"), ("\"hp \"", "\"life `\"")],
    &[
        ("\"calm\"", "\"wild\""),
        ("101 }", "101 }, {\"hp\": 2}"),
        ("110 }", "110, \"tag\": \"x\" }"),
    ],
    &[
        ("rows[1].get(\"cost\") + 107", "maxi(rows[1].get(\"cost\"), 1)"),
        ("print(best.get(\"hp\"), 111)", "push_error(best.get(\"hp\"))"),
    ],
    &[("(\"cost\") + 107", "(\"cost\")"), ("[132, 1])", "[132, 1], \"x\")")],
    &[("* 103", "/ 3"), ("value - 104", "value"), ("one.get(\"hp\") + 135", "-one.get(\"hp\")")],
    &[("\tLARGE = 141,\n", "\tLARGE = 141,\n\tHUGE, # new\n"), ("\tSMALL = 140,\n", "")],
];

#[test]
fn an_edit_within_a_line() {
    insta::assert_snapshot!(cases(SHOP, WITHIN_A_LINE));
}

const SIGNATURES: &[Edits] = &[
    &[("scale: int = 105", "scale: int = 5, loud := false"), ("func total", "func sum_up")],
    &[("total(rows: Array, ", "total(bias: float, rows: Array, "), ("func fly", "static func fly")],
    &[("count(limit: int)", "count(limit: int) -> void"), ("var party", "@export var party")],
    &[("\t\tprint(144)", "\t\tawait ready"), ("var stock =", "var stock: int =")],
    &[
        ("var lead", "var lead = { \"hp\": 1 }"),
        ("var range: int = 142", "var range: int = 142:\n\t\tset(to):\n\t\t\trange = to"),
    ],
    &[("extends Node\n", "@tool\nclass_name Shop\nextends Node2D\n")],
];

#[test]
fn a_changed_signature() {
    insta::assert_snapshot!(cases(SHOP, SIGNATURES));
}

const COMMENTS: &[Edits] = &[
    &[("Adds it up.", "Sums it."), ("# stays", "# changes"), ("A shop.", "A shop.\n## Open late.")],
    &[("## Adds it up.\n##\n## Slowly.\n", ""), (" # stays", ""), ("\t\t# The first.\n", "")],
    &[
        ("func count", "## Counts.\nfunc count"),
        ("\tvar first", "\t# Why.\n\tvar first"),
        ("print(117)", "print(117) # note"),
    ],
    &[
        ("Written by hand.", "Written with care."),
        ("return 113", "return 113 # early"),
        ("print(144)", "print(144)\n\t\t# The end."),
    ],
    &[(" # stays", ""), ("\tadd.call", "\t# stays\n\tadd.call")],
];

#[test]
fn comments() {
    insta::assert_snapshot!(cases(SHOP, COMMENTS));
}

const STATEMENTS: &[Edits] = &[
    &[("\tvar first = rows[0]\n", ""), ("\tif first", "\tvar first = rows[3]\n\tif first")],
    &[("\tadd.call", "\tif scale > 0:\n\t\tadd.call"), ("\t\tprint(best.get(\"hp\"), 111)\n", "")],
    &[
        (": return 113", ":\n\t\tprint(extra.get(\"tag\"))\n\t\treturn 113"),
        ("\t\treturn stock", "\t\tprint(1)\n\t\treturn stock"),
    ],
    &[
        ("\telse:", "\telif scale == 0:\n\t\treturn 0\n\telse:"),
        ("\treturn sum", "\tfirst = rows[1]\n\treturn sum"),
    ],
    &[
        ("return one.get(\"hp\") + 135", "\n\t\tprint(one)\n\t\treturn one.get(\"hp\") + 135\n\t"),
        ("\tvar b = 139\n", "\tvar b = 139\n\tprint(b)\n"),
    ],
    &[("\t\tprint(144)", "\t\tprint(144, target.tag, target.missing)")],
];

#[test]
fn statements_that_come_go_and_move() {
    insta::assert_snapshot!(cases(SHOP, STATEMENTS));
}

const LOWERED: &[Edits] = &[
    &[("range(115)", "range(5)"), ("= 118", "= 8"), ("j > limit", "j >= limit"), ("> 123", "> 3")],
    &[("range(115)", "range(limit * 2)"), ("j -= 1", "j -= 2"), ("j -= 1", "j -= 2")],
    &[
        ("\t\tprint(j, 120)", "\t\tprint(j, 120)\n\t\tprint(j)"),
        ("\t\tlimit -= 121\n", "\t\tprint(0)\n"),
    ],
    &[("[106]", "[6]"), ("\treturn sum", "\tsum[0] += 1\n\tprint(sum[0])\n\treturn sum")],
    &[("126)", "126)\n\tprint(name_2 + 1)\n\tvar late = 1"), ("127)", "127, late)")],
    &[(
        "\tvar first_round = true\n\twhile first_round or limit > 123:\n\t\tfirst_round = false\n\t\tlimit -= 121\n\t\tprint(122)\n",
        "",
    )],
    &[
        ("\t\t\tprint(130)\n", "\t\t\tprint(0)\n\t\t\tprint(130)\n\t\t1, 2:\n\t\t\treturn\n"),
        ("131:", "131, 7:"),
        ("print(133)", "pass"),
    ],
    &[("\t\t131:", "\t\t131 when all.is_empty():")],
    &[(
        "\tvar a = 138",
        "\tvar seen = 0\n\tall.map(func(_one): return seen)\n\tseen = 1\n\tvar a = 138",
    )],
];

#[test]
fn typescript_that_builds_to_other_statements() {
    insta::assert_snapshot!(cases(SHOP, LOWERED));
}

const REFUSED: &[Edits] = &[
    &[("\t\tprint(j, 120)", "\t\tif j == 3:\n\t\t\tcontinue\n\t\tprint(j, 120)")],
    &[("\t\tfirst_round = false\n", "")],
    &[("\t\t131:\n\t\t\tprint([132, 1])\n", ""), ("\tfor one", "\tprint([132, 1])\n\tfor one")],
    &[("\treturn sum[0]", "\tprint(sum)\n\treturn sum[0]")],
];

#[test]
fn an_edit_that_would_cost_typescript_is_refused_at_its_place() {
    insta::assert_snapshot!(cases(SHOP, REFUSED));
}

const OTHER_MEMBERS: &[Edits] = &[
    &[
        ("count: int)", "count: int, why: String)"),
        ("(0, 10)", "(0, 20, 2)"),
        ("= \"a\"", "= \"b\""),
    ],
    &[
        ("label = v", "label = v\n\t\tprint(v)"),
        ("items[id]", "items[id + 1]"),
        ("a note", "a word"),
    ],
    &[("@export_range(0, 10) ", ""), ("static var", "var"), ("\"size\": 2", "\"size\": 3")],
    &[("func first(all", "func head(list"), ("all[0]", "list[0]"), ("first(items", "head(items")],
    &[
        ("var top", "var dear"),
        ("top.get", "dear.get"),
        ("top =", "dear ="),
        ("return top", "return dear"),
    ],
    &[("true #", "false #"), ("\treturn top", "\tawait ready\n\treturn top")],
    &[(": top = item", ":\n\t\t\ttop = item\n\t\t\titem.cost /= 2\n\t\t\tprint(item.name)")],
    &[("const MAX := 3", "enum { A, B }")],
    &[("func find", "func look_up")],
];

#[test]
fn signals_properties_constants_and_overloads() {
    insta::assert_snapshot!(cases(MENU, OTHER_MEMBERS));
}

#[test]
fn an_await_comes_and_goes() {
    let edit = ("\treturn top", "\tawait ready\n\treturn top");
    let there = pulled(MENU, Style::Idiomatic, &[edit]).text.unwrap();
    assert_eq!(pulled(&there, Style::Idiomatic, &[(edit.1, edit.0)]).text.unwrap(), MENU);
}

#[test]
fn what_is_pulled_passes_tsc() {
    let of_shop = [WITHIN_A_LINE, SIGNATURES, COMMENTS, STATEMENTS, LOWERED].concat();
    let all = of_shop
        .iter()
        .map(|edits| (SHOP, edits))
        .chain(OTHER_MEMBERS.iter().map(|edits| (MENU, edits)));
    let mut files = Files::new(&[("ts/hud.ts", "export class _Hud extends Node {}")]);
    for (number, (original, edits)) in all.enumerate() {
        let text = pulled(original, Style::Idiomatic, edits).text;
        files.0.extend(text.map(|text| (format!("ts/hero_{number}.ts"), text)));
    }
    assert_eq!(tsc::errors("7", &files), [""; 0]);
}

#[test]
fn edits_on_both_sides() {
    let both: [(Edits, Edits); 6] = [
        (&[("107", "7")], &[("108", "8")]),
        (&[("> 109", "> 9"), ("Slowly.", "Fast.")], &[("111", "1"), ("= 105", "= 5")]),
        (&[("print(117);", "print(117);\n            print(1);")], &[("\t\tprint(i, 116)\n", "")]),
        (
            &[("print(136)", "print(6)")],
            &[("> 137", "> 7"), ("\t\t_:", "\t\t0:\n\t\t\treturn\n\t\t_:")],
        ),
        (&[("108", "7")], &[("108", "8"), ("144", "4")]),
        (&[("print(122);", "")], &[("122", "2")]),
    ];
    insta::assert_snapshot!(both.map(|(own, edits)| case(SHOP, own, edits)).concat());
}

#[test]
fn line_ends_and_tabs_are_those_of_the_file() {
    let windows = |text: &str| text.replace("    ", "\t").replace('\n', "\r\n");
    let edits = [
        ("\t\tprint(144)", "\t\tif target:\n\t\t\tprint(144)"),
        ("Slowly.", "Slowly.\n## Surely."),
    ];
    let [plain, other] = [SHOP.to_owned(), windows(SHOP)]
        .map(|text| pulled(&text, Style::Explicit, &edits).text.unwrap());
    assert_eq!(other, windows(&plain));
}
