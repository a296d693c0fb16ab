package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.core.result.Sample;
import dev.weir.formats.fixture.FormatFixture;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class NestedCheckTest extends FormatFixture {
  @Test
  void checksReachIntoUndeclaredNestedValues() {
    String lines =
        """
        {"address":{"city":"Oslo"},"items":[{"sku":"a"}]}
        {"address":{"city":"Riga"},"items":[{"sku":"b"},{"n":1}]}
        """;
    String contract =
        "checks: [not_null: {column: address.city}, not_null: {column: 'items[].sku'}]";
    Checked checked = check("t.jsonl", lines.getBytes(UTF_8), contract).fails().says("1 of 3");
    assertThat(checked.samples())
        .extracting(Sample::line, Sample::values)
        .containsExactly(tuple(2L, Collections.singletonMap("items[].sku", null)));
  }
}
