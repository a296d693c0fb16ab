package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.contract.Contract;
import dev.weir.core.result.Verdict;
import dev.weir.testkit.DifferentialKit;
import dev.weir.testkit.ExamplesKit;
import dev.weir.testkit.NeedsPostgres;
import dev.weir.testkit.SharedKits;
import java.nio.file.Path;
import java.util.Map;

@NeedsPostgres
class PostgresKitTest implements ExamplesKit, DifferentialKit, SharedKits {
  private static final Loader DATABASE = new Loader();

  @Override
  public Verdict check(Path data, Contract contract, Map<String, Path> others) {
    Verdict verdict = DATABASE.check(data, contract, others);
    assertThat(verdict.notes()).first().asString().startsWith("checked inside PostgreSQL");
    return verdict;
  }
}
