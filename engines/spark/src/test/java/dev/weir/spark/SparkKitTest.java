package dev.weir.spark;

import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Workbench;
import dev.weir.core.result.Verdict;
import dev.weir.testkit.DifferentialKit;
import dev.weir.testkit.EngineUnderTest;
import java.nio.file.Path;
import java.util.Map;

class SparkKitTest implements DifferentialKit {
  @Override
  public Verdict check(Path data, Contract contract, Map<String, Path> others) {
    try (Workbench bench = LocalSpark.bench()) {
      return EngineUnderTest.checkFiles(bench, data, contract, others);
    }
  }

  @Override
  public int tries() {
    return 1;
  }
}
