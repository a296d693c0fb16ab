package dev.weir.formats.debezium;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.sql.Type;
import dev.weir.formats.typed.ValueTexts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class EncodingTest {
  private static final EventTable.Column DECIMAL = EventTable.Column.of("c", Type.decimal(38, 6));

  @Property(seed = "1", tries = 300)
  void aDecimalKeepsItsValueOrIsRefused(
      @ForAll long digits, @ForAll @IntRange(min = -3, max = 12) int scale) {
    byte[] bytes = BigInteger.valueOf(digits).toByteArray();
    String base64 = Base64.getEncoder().encodeToString(bytes);
    Object expected = new JsonTree.Numeral(BigDecimal.valueOf(digits, scale).toPlainString());
    Object binary = Map.of("scale", "" + scale, "value", ValueTexts.binary(bytes, 0, bytes.length));

    assertThat(new Encoding(Encoding.Kind.DECIMAL, scale).decode(base64, DECIMAL))
        .isEqualTo(expected);
    assertThat(Encoding.UNKNOWN.decode(Map.of("scale", "" + scale, "value", base64), DECIMAL))
        .isEqualTo(expected);
    assertThat(Encoding.of(Encoding.Kind.BINARY_VARIABLE_DECIMAL).decode(binary, DECIMAL))
        .isEqualTo(expected);
    assertThatThrownBy(() -> Encoding.UNKNOWN.decode(base64, DECIMAL))
        .hasMessageContaining("decimal.handling.mode");
  }

  @Property(seed = "1", tries = 300)
  void aTimeKeepsItsValue(
      @ForAll @LongRange(min = -9_000_000_000_000L, max = 9_000_000_000_000L) long count) {
    Map.of(
            Encoding.Kind.MILLIS,
            ChronoUnit.MILLIS,
            Encoding.Kind.MICROS,
            ChronoUnit.MICROS,
            Encoding.Kind.NANOS,
            ChronoUnit.NANOS)
        .forEach(
            (kind, unit) ->
                assertThat(
                        Instant.parse(
                            (String)
                                Encoding.of(kind)
                                    .decode(
                                        "" + count, EventTable.Column.of("c", Type.TIMESTAMPTZ))))
                    .isEqualTo(Instant.EPOCH.plus(count, unit)));
  }

  @Test
  void aParseThatContradictsTheSchemaIsRefused() {
    assertThatThrownBy(
            () ->
                Encoding.of(Encoding.Kind.MICROS)
                    .decode(
                        "5",
                        new EventTable.Column(
                            "c", List.of(), Type.TIMESTAMP, "epoch_millis", false)))
        .hasMessageContaining("epoch_micros");
  }
}
