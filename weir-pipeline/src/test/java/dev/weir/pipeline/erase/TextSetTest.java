package dev.weir.pipeline.erase;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextSetTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "7,ANN@x.org,Leeds|7,#,Leeds|true",
        "write to ann@x.org.|write to #.|false",
        "jo.ann@x.org, joann@x.org, ann@x.org.uk|jo.ann@x.org, joann@x.org, ann@x.org.uk|false",
        "Bob, Ann Lee|Bob, #|true",
        "Mary Ann Lee|Mary #|false",
        "Ann Leeds|Ann Leeds|false"
      })
  void findsWholeWords(String text, String replaced, boolean standsAlone) {
    TextSet set = new TextSet();
    List.of("ann@x.org", "Ann Lee").forEach(set::add);

    assertThat(set.replaceIn(text, "#")).isEqualTo(replaced);
    assertThat(set.standsAloneIn(text)).isEqualTo(standsAlone);
  }

  @Test
  void findsALongTextThatAResultHasCutShort() {
    TextSet set = new TextSet();
    set.add("long ".repeat(500));

    assertThat(set.replaceIn("note: " + "long ".repeat(100), "#")).isEqualTo("note: #");
  }
}
