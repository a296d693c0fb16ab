package dev.weir.core.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.lineage.ColumnName;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HidingReasonTest {
  private static final HidingReason EMAIL =
      HidingReason.comesFrom(new ColumnName("people", "email"));

  @Test
  void aValueFromAnyOfSeveralColumnsOnlyMayComeFromTheFirst() {
    HidingReason phone = HidingReason.comesFrom(new ColumnName("people", "phone"));
    assertThat(HidingReason.anyOf(Map.of("a", phone, "b", EMAIL.followedBy(", twice"))))
        .contains(HidingReason.of("may come from people.email, twice"));
  }

  @Test
  void theWordingOfAReasonDecidesNothing() {
    HidingReason lookalike = HidingReason.of(EMAIL.text());
    assertThat(HidingReason.anyOf(Map.of("a", lookalike))).contains(lookalike);
  }
}
