package dev.weir.formats.keyed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.formats.fixture.LoadedFile;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;

class KeyedPropertiesTest {
  private static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);
  private static final String TEXTS = "extra_columns: keep\ncolumns: {a: text}";
  private static final String OBJECT = "{\"a\":\"é\",\"b\":1.50,\"c\":[{\"d\":null}]}";

  @AfterContainer
  static void close() {
    SESSION.close();
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "\"", "\\", "#", "1.0", "-", ",", "\n", "\r", "\0", "[", "{", "é", "😀", " ", "null")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 25, seed = "1")
  void nestedStringsAndNumbersArriveUnchanged(@ForAll("texts") String text) {
    String quoted = TextNode.valueOf(text).toString();
    String json = "{" + quoted + ":[" + quoted + ",1.10,-0.0,1E+400,true]}";
    LoadedFile loaded =
        LoadedFile.of(
            SESSION,
            "t.jsonl",
            "columns: {f: text, v: 'struct<s text, j text>'}",
            "{\"f\":" + quoted + ",\"v\":{\"s\":" + quoted + ",\"j\":" + json + "}}");
    var row = SESSION.engine().rows(loaded.batch().data().rows()).get(0);
    assertThat(row.get("f")).isEqualTo(text);
    assertThat(row.get("v")).isEqualTo(Map.of("s", text, "j", json));
  }

  @Property(tries = 25, seed = "2")
  void everyLineIsLoadedOrQuarantined(@ForAll long seed) {
    byte[] bytes = damaged((OBJECT + "\n").repeat(5), seed);
    long lines = new String(bytes, UTF_8).lines().filter(line -> !line.matches("[ \t]*")).count();
    LoadedFile loaded = loadOrRefuse("t.jsonl", bytes);
    if (loaded != null) {
      assertThat(loaded.rows().size() + loaded.batch().invalid()).isEqualTo(lines);
    }
  }

  @Property(tries = 80, seed = "3")
  void damagedDocumentAddsUpOrIsRefused(@ForAll long seed, @ForAll boolean isXml) {
    String text =
        isXml
            ? "<r>" + "<o a='é'><b>1.50</b><c><d/></c></o>\n".repeat(3) + "</r>"
            : "{\"r\":[" + String.join(",\n", OBJECT, OBJECT, OBJECT) + "]}";
    LoadedFile loaded = loadOrRefuse(isXml ? "t.xml" : "t.json", damaged(text, seed));
    if (loaded != null) {
      assertThat(loaded.rows().size() + loaded.batch().invalid())
          .isEqualTo(loaded.batch().delivered());
      assertThat(loaded.raw(loaded.batch().data().rows()))
          .hasSameSizeAs(loaded.rows())
          .allMatch(raw -> raw.matches("(?s)[0-9]+[|][<{].*[>}]"));
    }
  }

  private static LoadedFile loadOrRefuse(String name, byte[] bytes) {
    try {
      return LoadedFile.of(SESSION, name, TEXTS, bytes);
    } catch (WeirException refusal) {
      assertThat(refusal).hasMessageMatching("(?s)t[.]\\w+, line [1-9][0-9]*: .*");
      return null;
    }
  }

  private static byte[] damaged(String text, long seed) {
    Random random = new Random(seed);
    List<Character> marks = List.of('"', '\n', '\r', '{', '}', ']', ',', '<', '&', '\\', '\0', '1');
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (byte b : text.getBytes(UTF_8)) {
      switch (random.nextInt(2 * text.length())) {
        case 0 -> out.write(random.nextInt(256));
        case 1, 2 -> out.write(marks.get(random.nextInt(marks.size())));
        case 3 -> {}
        default -> out.write(b);
      }
    }
    return out.toByteArray();
  }

  /** A tab sends a line to the JSON parser, which the copying of flat lines must agree with. */
  @Property(tries = 4, seed = "4")
  void flatLinesAreReadAsTheParserWould(@ForAll long seed) {
    String line = "{\"a\":\"x y\",\"b\":-10.50, \"c\":null,\"d\":true,\"e\":\"\",\"f\":0}";
    StringBuilder flat = new StringBuilder("{\"a\":\"\"}\n".repeat(2));
    StringBuilder parsed = new StringBuilder(flat);
    Random random = new Random(seed);
    for (int i = 0; i < 300; i++) {
      int at = 1 + random.nextInt(line.length() - 1);
      String put =
          List.of("", "\"", ",", ":", "0", ".", "-", "e1", " ", "}", "\\", "\1", "é")
              .get(random.nextInt(13));
      String rest = line.substring(1, at) + put + line.substring(at + random.nextInt(2)) + "\n";
      flat.append("{ ").append(rest);
      parsed.append("{\t").append(rest);
    }
    LoadedFile fast = LoadedFile.of(SESSION, "t.jsonl", TEXTS, flat.toString());
    LoadedFile slow = LoadedFile.of(SESSION, "t.jsonl", TEXTS, parsed.toString());
    assertThat(fast.types()).isEqualTo(slow.types());
    assertThat(fast.rows()).isNotEmpty().isEqualTo(slow.rows());
  }
}
