package dev.weir.formats.xlsx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodeFormatTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          00000                                      | 501        | 00501
          00000                                      | 1234567    | 1234567
          00000                                      | 0          | 00000
          [$-409][Blue]00000_);@                     | 501        | 00501
          000\\-00\\-0000                            | 12345678   | 012-34-5678
          00000-0000                                 | 5011234    | 00501-1234
          "INV-"0000                                 | 42         | INV-0042
          "A;B-"General                              | 42         | A;B-42
          \\A0000"/X"                                | 42         | A0042/X
          [<=9999999]###\\-####;\\(###\\)\\ ###\\-#### | 5551234    | 555-1234
          [<=9999999]###\\-####;\\(###\\)\\ ###\\-#### | 2125551234 | (212) 555-1234
          0#" "##" "##" "##" "##                     | 123456789  | 01 23 45 67 89
          000\\.000\\.000\\-00                       | 1234567890 | 012.345.678-90
          00000                                      | 12.5       |
          00000                                      | -7         |
          000;-000;"none"                            | 0          |
          0                                          | 7          |
          00.00                                      | 7          |
          0,000                                      | 7          |
          "$"000                                     | 7          |
          [$EUR] 000                                 | 7          |
          "EUR "0                                    | 7          |
          00" kg"                                    | 7          |
          00%                                        | 7          |
          0E+00                                      | 7          |
          _(* #\\ ###\\ ##0_)                        | 1234567    |
          [>=100000]##\\,##\\,##0;##,##0             | 1234567    |
          """)
  void showsCodesAndLeavesQuantitiesAlone(String format, String number, String shown) {
    CodeFormat code = CodeFormat.of(format);
    assertThat(code == null ? null : code.show(number)).isEqualTo(shown);
  }

  @Property(tries = 500, seed = "11")
  void noFormatLosesADigit(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> parts =
        List.of(
            "0", "0", "#", "-", " ", "\"", "\\", ";", "[", "]", "[>5]", "x", ".", "_", "General");
    String format =
        random
            .ints(random.nextInt(9), 0, parts.size())
            .mapToObj(parts::get)
            .collect(Collectors.joining());
    String number = "123467891234".substring(0, 1 + random.nextInt(12));
    CodeFormat code = CodeFormat.of(format);
    String shown = code == null ? null : code.show(number);
    assertThat(shown == null ? number : shown.replaceAll("[^1-46-9]", "")).isEqualTo(number);
  }
}
