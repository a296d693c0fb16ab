package dev.weir.formats.csv;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ContractEdit;
import dev.weir.core.Names;
import dev.weir.core.input.BackslashEscape;
import dev.weir.core.input.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvEscapesTest {
  private static final List<String> PIECES =
      List.of("a", "n", "7", " ", ",", "\"", "\\", "\n", "я");

  /** In these lines, ' stands for a quote, / for a backslash and ~ for a line end. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1,'12/' wide',x~2,'a//b, c',d/e     | 12' wide;x;a/b, c;d/e
          1,'ends/'',x~2,'C://dir//',''       | ends';x;C:/dir/;
          1,'two~/'lines/'',x                 | two~'lines';x
          1,say /'hi/',x//y                   | say 'hi';x/y
          1,a/,b,/N~2,two/~lines,c//          | a,b;;two~lines;c/
          1,'/'a/'',/N                        | 'a';
          1,'=/'007/'',x                      | 007;x
          1,'C:/dir/',x~2,'//host/a',/N       | C:/dir/;x;//host/a;/N
          1,C:/dir/,x~2,y,C:/~3,a,b           | C:/dir/;x;y;C:/;a;b
          1,'{''a'':''/''b/''''}',x           | {'a':'/'b/''};x
          1,{'a':'/'b/''},x                   | {'a':'/'b/''};x
          1,='007','=''08'''~2,='',='a,b'     | 007;08;;a,b
          1,=A1,='a'&'b'~2,'=''a''&''b''',=   | =A1;='a'&'b';='a'&'b';=
          """)
  void valuesAreWhatTheWriterMeant(String lines, String values) {
    CsvReading reading = CsvReading.of("id,a,b\n" + spelled(lines));
    assertThat(reading.reasons()).isEmpty();
    assertThat(
            reading.rows().values().stream()
                .flatMap(row -> row.stream().skip(1))
                .collect(joining(";")))
        .isEqualTo(spelled(values));
  }

  @Test
  void aHeaderMayHaveEscapesAndFormulas() {
    assertThat(CsvReading.of(spelled("='id','size (/')'~1,2")).table())
        .isEqualTo("id/size (\") 1/2");
  }

  @Test
  void aLateEscapeHoldsForItsWholeFileAndNoOther() {
    String early = spelled("id,a~0,'x//y'~");
    CsvReading reading =
        CsvReading.of(early + "1,b\n".repeat(80_000) + spelled("2,'5/''~3,'=/'01/''"), early);
    assertThat(reading.table()).startsWith("id/a 0/x\\y 1/b").endsWith("2/5\" 3/01 0/x\\\\y");
    assertThat(reading.notes()).containsExactly("backslash escapes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,'5/' disk'~2,'C:/dir/'",
        "1,'5/' disk'~2,'//host/share'",
        "1,'5/' disk'~2,'a ''b'''",
        "1,C:/temp/,x"
      })
  void aFileThatContradictsItselfIsNotGuessed(String lines) {
    CsvReading reading = CsvReading.of("id,a\n" + spelled(lines));
    assertThat(reading.reasons()).containsOnlyKeys(2L);
    assertThat(reading.reasons().get(2L)).contains("`escape`");
    assertThat(reading.suggestions()).extracting(ContractEdit::disabled).containsExactly(true);
  }

  @Test
  void theKeySettlesIt() {
    String text = spelled("id,a,b~1,'x//y',/N~2,a/tb,c");
    assertThat(escaping("in_quotes", text).table()).isEqualTo("id/a/b 1/x\\y/\\N 2/a\\tb/c");
    assertThat(escaping("everywhere", text).table()).isEqualTo("id/a/b 1/x\\y/ 2/a\tb/c");
    assertThat(escaping("none", spelled("id,a~1,'5/' disk'")).reasons()).containsOnlyKeys(2L);
  }

  @Property(tries = 600, seed = "4")
  void anyTableReadsBackAsEachWriterWroteIt(@ForAll long seed) {
    Random random = new Random(seed);
    BackslashEscape writer = List.of(BackslashEscape.values()).get(random.nextInt(3));
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("0", "a \"b\" c", "d,e"));
    for (int row = random.nextInt(8); row > 0; row--) {
      table.add(random.nextInt(table.size() + 1), List.of("" + row, text(random), text(random)));
    }
    String text =
        table.stream()
            .map(row -> row.stream().map(value -> written(value, writer)).collect(joining(",")))
            .collect(joining("\n", "id,a,b\n", "\n"));
    assertThat(List.copyOf(escaping(Names.of(writer), text).rows().values()))
        .as(text)
        .isEqualTo(table);
    CsvReading guessed = CsvReading.of(text);
    if (writer != BackslashEscape.EVERYWHERE || guessed.reasons().isEmpty()) {
      assertThat(List.copyOf(guessed.rows().values())).as(text).isEqualTo(table);
    }
  }

  private static String written(String value, BackslashEscape writer) {
    if (writer == BackslashEscape.EVERYWHERE) {
      return value.replaceAll("[\\\\\",\n]", "\\\\$0");
    }
    String inner =
        writer == BackslashEscape.NONE
            ? value.replace("\"", "\"\"")
            : value.replaceAll("[\\\\\"]", "\\\\$0");
    return value.matches("[^\",\n]*") ? value : '"' + inner + '"';
  }

  private static String text(Random random) {
    return Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
        .limit(random.nextInt(5))
        .collect(joining());
  }

  private static CsvReading escaping(String where, String text) {
    return CsvReading.of(CsvReading.with(ReadOptions.NONE, "escape", where), text);
  }

  private static String spelled(String text) {
    return text.replace('\'', '"').replace('/', '\\').replace('~', '\n');
  }

  @Test
  void aRefusalIsNoReasonToBelieveInEscapes() {
    assertThat(CsvReading.refusal(() -> CsvReading.of(spelled("1,'a'~2,'b ''c'' d'~3,'e'"))))
        .contains("no header");
  }
}
