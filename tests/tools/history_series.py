"""Makes long series for the history out of a few real runs, so that their noise is real.

The program stores each run once. Copies of its rows, with known changes put in, make the series.
"""

import sqlite3
import subprocess
from collections import defaultdict


class SeriesMaker:
    def __init__(self, program, store, paths):
        add = [program, "history", "add", "-q", store, "--series", "real", "--build", "all"]
        subprocess.run([*add, *paths], check=True)
        self.db = sqlite3.connect(store)
        self.db.row_factory = sqlite3.Row
        self.networks = [dict(row) for row in self.db.execute("SELECT * FROM networks ORDER BY id")]
        assert len(self.networks) == len(paths), "give different runs of one network"
        self.times = defaultdict(list)
        for row in self.db.execute("SELECT * FROM layer_times"):
            self.times[row["network_id"]].append(dict(row))
        query = (
            "SELECT position, layer, avg(usual_ns) FROM layer_history GROUP BY 1 ORDER BY 3 DESC"
        )
        rows = self.db.execute(query).fetchall()
        self.names = {position: name for position, name, _ in rows}
        self.usual = {name: time for _, name, time in rows}
        self.ranked = list(self.usual)  # The slowest first.

    def insert(self, table, *rows):
        columns, marks = ", ".join(rows[0]), ", ".join("?" * len(rows[0]))
        sql = f"INSERT INTO {table} ({columns}) VALUES ({marks})"
        self.db.executemany(sql, [tuple(row.values()) for row in rows])
        return self.db.execute("SELECT last_insert_rowid()").fetchone()[0]

    def make(self, series, builds, factor=lambda build, layer: 1):
        """`builds` lists each build's runs, as positions in `paths`. Builds are named from 0."""
        series_id = self.insert("series", {"name": series})
        for build, runs in enumerate(builds):
            build_id = self.insert("builds", {"series_id": series_id, "name": str(build)})
            factors = {position: factor(build, name) for position, name in self.names.items()}
            for run in runs:
                run_id = self.insert("runs", {"build_id": build_id, "name": run, "digest": run})
                self.copy(self.networks[run], run_id, factors)
        self.db.commit()

    def copy(self, network, run_id, factors):
        def scaled(row, by):
            if by == 1:
                return row
            return {k: round(v * by) if k.endswith("_ns") and v else v for k, v in row.items()}

        times = self.times[network["id"]]
        new_times = [scaled(row, factors[row["position"]]) for row in times]
        growth = sum(row["usual_ns"] for row in new_times) / sum(row["usual_ns"] for row in times)
        machine = sorted(factors.values())[len(factors) // 2]
        between = {key: value for key, value in network.items() if key.startswith("between")}
        row = scaled(network, growth) | scaled(between, machine) | {"id": None, "run_id": run_id}
        network_id = self.insert("networks", row)
        self.insert("layer_times", *(row | {"network_id": network_id} for row in new_times))

    def draw(self, generator, builds, runs):
        """Deals the runs out like cards, shuffling when too few are left for a build."""
        dealt, deck = [], []
        for _ in range(builds):
            if len(deck) < runs:
                deck = generator.sample(range(len(self.networks)), len(self.networks))
            dealt.append([deck.pop() for _ in range(runs)])
        return dealt

    def in_order(self, generator, builds, runs):
        """Takes the runs as they were made, from any one on, so that the machine's spells stay."""
        first, count = generator.randrange(len(self.networks)), len(self.networks)
        return [[(first + b * runs + r) % count for r in range(runs)] for b in range(builds)]
