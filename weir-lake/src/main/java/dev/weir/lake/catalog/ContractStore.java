package dev.weir.lake.catalog;

import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.origin.Load;
import dev.weir.core.project.KeptContract;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Stores the contracts under which each release was made, and the moment that it took for now. */
public record ContractStore(CatalogDatabase database) {
  /** Returns by table the contract that a release had, or last had. Format 1 kept none. */
  public Map<String, KeptContract> at(long release) {
    return database.map(
        "SELECT table_name, content FROM weir_contracts AS c WHERE as_of = (SELECT max(as_of) FROM"
            + " weir_contracts WHERE table_name = c.table_name AND as_of <= ?)",
        row -> row.getString(1),
        row -> new KeptContract(row.getString(2)),
        release);
  }

  /** Returns each table's first kept contract. */
  public Map<String, KeptContract> earliest() {
    return database.map(
        "SELECT table_name, content FROM weir_contracts ORDER BY as_of DESC",
        row -> row.getString(1),
        row -> new KeptContract(row.getString(2)));
  }

  /** Returns the releases that changed a contract. */
  public List<Long> changes() {
    return database.query(
        "SELECT DISTINCT as_of FROM weir_contracts ORDER BY 1", row -> row.getLong(1));
  }

  /** Returns the release since which a table is known to have only been appended to. */
  public long appendsSince(String table) {
    long since = Long.MAX_VALUE;
    for (Map.Entry<Long, KeptContract> version :
        database
            .map(
                "SELECT as_of, content FROM weir_contracts WHERE table_name = ? ORDER BY as_of"
                    + " DESC",
                row -> row.getLong(1),
                row -> new KeptContract(row.getString(2)),
                table)
            .entrySet()) {
      if (!appends(table, version.getValue())) {
        break;
      }
      since = version.getKey();
    }
    return since;
  }

  private static boolean appends(String table, KeptContract contract) {
    try {
      return contract.read(table, new Environment(Map.of())).load().mode() == Load.Mode.APPEND;
    } catch (WeirException needsASecret) {
      return false;
    }
  }

  public Optional<Instant> moment(long release) {
    return database
        .text("SELECT moment FROM weir_clocks WHERE release = ?", release)
        .map(Instant::parse);
  }

  /** Records a release's moment, and those of its contracts that have changed. */
  public void add(long release, Map<String, KeptContract> contracts, Instant moment) {
    Map<String, KeptContract> before = at(release);
    contracts.forEach(
        (table, contract) -> {
          if (!contract.equals(before.get(table))) {
            database.insert("weir_contracts", table, release, contract.json());
          }
        });
    database.insert("weir_clocks", release, moment.toString());
  }
}
