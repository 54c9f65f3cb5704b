//! A tournament's table as a spreadsheet reads it.

use inarow_records::csv;

use crate::hub::SavedTournament;

const TITLES: &str = "place,name,points,buchholz,sonneborn_berger,direct_encounter,wins,draws,losses,byes,withdrawn\n";

impl SavedTournament {
    pub(crate) fn table_as_csv(&self) -> String {
        let rows = self.table().into_iter().map(|line| {
            let (entry, results) = (&self.entries[line.entrant], line.results);
            let mut row = vec![line.place.to_string(), csv::text(&entry.name)];
            row.extend(line.figures().map(|figure| figure.to_string()));
            row.push(line.encounter.map(|place| place.to_string()).unwrap_or_default());
            let counts = [results.wins, results.draws, results.losses, line.byes];
            row.extend(counts.map(|count| count.to_string()));
            row.push(entry.withdrawn.to_string());
            csv::row(&row)
        });
        [TITLES.to_owned()].into_iter().chain(rows).collect()
    }
}
