//! The report as text.

use super::rows::ConstructReport;
use crate::record::Remark;

pub fn draw(construct: &ConstructReport) -> String {
    let bytes = |size: Option<u64>| size.map_or_else(|| "run time".to_owned(), |size| size.to_string());
    let mut rows = vec![(["variable", "passed", "bytes to", "bytes from"].map(str::to_owned), &[][..])];
    for variable in &construct.variables {
        let cells =
            [variable.name.clone(), variable.passed.clone(), bytes(variable.bytes_to), bytes(variable.bytes_from)];
        rows.push((cells, &variable.passes));
    }
    rows.push((
        ["total".to_owned(), String::new(), bytes(construct.bytes_to), bytes(construct.bytes_from)],
        &construct.passes,
    ));

    let [first, second, third, fourth] =
        [0, 1, 2, 3].map(|column| rows.iter().map(|(cells, _)| cells[column].chars().count()).max().unwrap_or(0));
    let nowait = if construct.nowait { " nowait" } else { "" };
    let mut text = format!("{}:{}: {}{nowait}\n", construct.file, construct.line, construct.directive);
    for ([name, passed, to, from], remarks) in rows {
        text += &format!("  {name:first$}  {passed:second$}  {to:>third$}  {from:>fourth$}\n");
        for Remark { pass, applied, text: what, .. } in remarks {
            text += &format!("      {pass}{}: {what}\n", if *applied { "" } else { " declined" });
        }
    }
    text + "\n"
}
