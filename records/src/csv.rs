//! Tables as a spreadsheet reads them.

use inarow_protocol::text::{folded, printable};

/// Other people's text in a form that no spreadsheet takes for a formula. Where the comma is the
/// decimal sign, a cell also begins after each semicolon.
pub fn text(text: &str) -> String {
    let guarded = |cell: &str| {
        let is_formula = folded(cell).trim_start_matches('"').starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{cell}") } else { cell.to_owned() }
    };
    printable(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}

/// Fields as a line of CSV, with its line end. None may hold a line break.
pub fn row(fields: &[String]) -> String {
    let quoted = |field: &String| {
        if field.contains([',', '"']) {
            format!("\"{}\"", field.replace('"', "\"\""))
        } else {
            field.clone()
        }
    };
    fields.iter().map(quoted).collect::<Vec<_>>().join(",") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_field_of_text() {
        let fields = ["a", "b,c", "say \"x\"", "=1\n+1", " ＝1", "a;@b", "a-b"].map(text);
        assert_eq!(row(&fields), "a,\"b,c\",\"say \"\"x\"\"\",'=1 +1,' ＝1,a;'@b,a-b\n");
    }
}
