package dev.weir.spark;

import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.result.Verdict;
import dev.weir.testkit.DifferentialKit;
import dev.weir.testkit.EngineUnderTest;
import dev.weir.testkit.ShapingKit;
import dev.weir.testkit.TableScanKit;
import dev.weir.testkit.UserSqlKit;
import java.nio.file.Path;
import java.util.Map;

class SparkKitTest implements DifferentialKit, TableScanKit, ShapingKit, UserSqlKit {
  @Override
  public EngineSession open() {
    return LocalSpark.session();
  }

  @Override
  public Verdict check(Path data, Contract contract, Map<String, Path> others) {
    try (EngineSession session = LocalSpark.session()) {
      return EngineUnderTest.checkFiles(session, data, contract, others);
    }
  }

  @Override
  public int tries() {
    return 1;
  }
}
