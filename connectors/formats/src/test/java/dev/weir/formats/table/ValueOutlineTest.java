package dev.weir.formats.table;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueOutlineTest {
  /** The last byte of these names is also the second byte of a minus sign. */
  @ParameterizedTest
  @CsvSource({"финиш,TEXT", "2024年集合,CODE", "\u22125,NUMBER"})
  void textBeyondAsciiIsReadOnlyToItsEnd(String text, ValueOutline.Form form) {
    assertThat(ValueOutline.of(text).form()).isEqualTo(form);
  }
}
