package dev.weir.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class YamlScalarPlacesTest {
  /** Writes words in a random style of scalar, among which one is marked. */
  @Property(seed = "17", tries = 500)
  void aCharacterIsFoundInEveryStyle(@ForAll long seed) {
    Random random = new Random(seed);
    String style = List.of("", "'", "\"", "|", "|-", ">", ">+2").get(random.nextInt(7));
    boolean isBlock = style.matches("[|>].*");
    List<String> words = new ArrayList<>(List.of("a", "é😀", "x''y", "b#c"));
    words.addAll(
        style.equals("\"")
            ? List.of(
                "\\\"",
                "\\\\",
                "\\n",
                "\\t",
                "\\x20",
                "\\u00e9",
                "\\U0001F600",
                "\\_",
                "a\\\n   b",
                "\\ ")
            : List.of("c\\n", "d\""));
    List<String> gaps = List.of(" ", "   ", "\n  ", "\n\n  ", " \n     ");
    StringBuilder yaml = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
    yaml.append(random.nextBoolean() ? "# 😀\nother: 1\n" : "").append("sql: ");
    yaml.append(List.of("", "&anchor ", "!!str ", "&anchor # note\n  ").get(random.nextInt(4)));
    yaml.append(style).append(isBlock ? " # note\n  " : "");
    for (int i = random.nextInt(8); i > 0; i--) {
      yaml.append(words.get(random.nextInt(words.size())))
          .append(gaps.get(random.nextInt(gaps.size())));
    }
    String before = yaml.toString().replace("\uFEFF", "");
    yaml.append("MARK z").append(isBlock ? "" : style).append("\nlast: 1\n");
    String text = random.nextBoolean() ? yaml.toString().replace("\n", "\r\n") : yaml.toString();

    SourceText sql = YamlParser.parse(text, "t.yml").require("sql").source();

    long line = before.chars().filter(each -> each == '\n').count() + 1;
    int column = before.codePointCount(before.lastIndexOf('\n') + 1, before.length()) + 1;
    assertThat(sql.placeOf(sql.text().indexOf("MARK")).location())
        .as(text)
        .isEqualTo("t.yml:" + line + ":" + column);
  }
}
