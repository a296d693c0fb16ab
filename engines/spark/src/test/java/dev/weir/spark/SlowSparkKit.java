package dev.weir.spark;

import dev.weir.core.contract.Contract;
import dev.weir.core.result.Verdict;
import dev.weir.testkit.ExamplesKit;
import dev.weir.testkit.SharedKits;
import java.nio.file.Path;
import java.util.Map;

/** The rest of the kit, which {@code .ci/spark/kit} runs. */
class SlowSparkKit implements ExamplesKit, SharedKits {
  @Override
  public Verdict check(Path data, Contract contract, Map<String, Path> others) {
    return new SparkKitTest().check(data, contract, others);
  }
}
