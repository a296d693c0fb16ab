package dev.weir.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrackedMetricTest {

  private static CheckResult byShop(String shop) {
    return CheckResult.builtIn("row_count", "", Status.PASSED, "")
        .withGroups(List.of(new GroupResult(Map.of("shop", shop), true, null, 3L)));
  }

  @Test
  void aLabelIsHiddenOnlyIfTheResultSaysSo() {
    assertThat(TrackedMetric.hidesLabels(byShop(Sample.HIDDEN))).isFalse();
    assertThat(TrackedMetric.hidesLabels(byShop("a").hiding(Map.of("shop", "a reason")))).isTrue();
  }
}
