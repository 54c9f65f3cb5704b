//! The rows on one leaf page of a SQLite table, as <https://sqlite.org/fileformat2.html> gives them.

use rusqlite::types::Value;

const TABLE_LEAF: u8 = 13;

/// Each row's id and columns. It gives none for another kind of page, and leaves out a row that is
/// damaged or runs on to another page, as no game does.
pub(super) fn rows(page: &[u8]) -> impl Iterator<Item = (i64, Vec<Value>)> {
    let starts = match page {
        &[TABLE_LEAF, _, _, high, low, _, _, _, ref starts @ ..] => {
            starts.as_chunks().0.get(..u16::from_be_bytes([high, low]).into())
        }
        _ => None,
    };
    let starts = starts.unwrap_or_default().iter();
    starts.filter_map(|&start| row(page.get(u16::from_be_bytes(start).into()..)?))
}

fn row(mut cell: &[u8]) -> Option<(i64, Vec<Value>)> {
    let (length, id) = (varint(&mut cell)?, varint(&mut cell)?);
    let record = cell.get(..length.try_into().ok()?)?;
    let (mut types, mut body) =
        record.split_at_checked(varint(&mut { record })?.try_into().ok()?)?;
    varint(&mut types)?;
    let mut columns = Vec::new();
    while !types.is_empty() {
        columns.push(value(varint(&mut types)?, &mut body)?);
    }
    body.is_empty().then_some((id.cast_signed(), columns))
}

fn value(serial_type: u64, body: &mut &[u8]) -> Option<Value> {
    let length = match serial_type {
        0 | 8 | 9 => 0,
        1..=4 => serial_type,
        5 => 6,
        6 | 7 => 8,
        10 | 11 => return None,
        12.. => (serial_type - 12) / 2,
    };
    let bytes = body.split_off(..length.try_into().ok()?)?;
    Some(match serial_type {
        0 => Value::Null,
        1..=6 => {
            let sign = i64::from(bytes[0].cast_signed() >> 7);
            Value::Integer(bytes.iter().fold(sign, |number, &byte| number << 8 | i64::from(byte)))
        }
        7 => Value::Real(f64::from_be_bytes(bytes.try_into().ok()?)),
        8 | 9 => Value::Integer((serial_type == 9).into()),
        _ if serial_type.is_multiple_of(2) => Value::Blob(bytes.into()),
        _ => Value::Text(str::from_utf8(bytes).ok()?.into()),
    })
}

/// Seven bits from each byte while its top bit says that more follow, and all eight of a ninth.
fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        number = number << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(number);
        }
    }
    Some(number << 8 | u64::from(*bytes.split_off_first()?))
}

#[cfg(test)]
mod tests {
    use rusqlite::Connection;

    use super::*;

    fn written_by_sqlite(table: &[(i64, Vec<Value>)]) -> Vec<u8> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let connection = Connection::open(&file).unwrap();
        connection.execute("CREATE TABLE t (a, b)", []).unwrap();
        for (id, columns) in table {
            let insert = "INSERT INTO t (rowid, a, b) VALUES (?, ?, ?)";
            connection.execute(insert, (id, &columns[0], &columns[1])).unwrap();
        }
        std::fs::read(file).unwrap().split_off(4096)
    }

    fn every_kind_of_value() -> Vec<(i64, Vec<Value>)> {
        let numbers = [i64::MIN, -1 << 40, -129, -1, 0, 1, 128, 1 << 20, 1 << 30, i64::MAX];
        let others = [Value::Null, Value::Real(0.5), vec![0, 255].into(), "李".repeat(99).into()];
        let pairs = numbers.into_iter().zip(others.into_iter().cycle());
        pairs.map(|(number, other)| (number, vec![number.into(), other])).collect()
    }

    #[test]
    fn rows_are_read_as_sqlite_wrote_them() {
        let table = every_kind_of_value();
        assert_eq!(rows(&written_by_sqlite(&table)).collect::<Vec<_>>(), table);
    }

    #[test]
    fn a_wrong_byte_in_the_rows_costs_one_of_them_at_most() {
        let table = every_kind_of_value();
        let (page, mut rng) = (written_by_sqlite(&table), fastrand::Rng::with_seed(1));
        for at in (0..page.len()).cycle().take(4 * page.len()) {
            let mut damaged = page.clone();
            damaged[at] = rng.u8(..);
            let whole = rows(&damaged).filter(|row| table.contains(row)).count();
            assert!(at < 8 || whole + 1 >= table.len(), "byte {at}");
        }
    }
}
