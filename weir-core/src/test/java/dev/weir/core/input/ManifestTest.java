package dev.weir.core.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ManifestTest {
  private static final String PATH = "in/1/manifest";

  private static String digest(String name) {
    return "%064x".formatted(Math.abs((long) name.hashCode()));
  }

  private static Optional<Manifest> parse(String text) {
    return Manifest.parse(text.getBytes(UTF_8), PATH);
  }

  private static String json(Set<String> names) {
    return Json.pretty(
        Map.of(
            "files",
            names.stream().map(name -> Map.of("name", name, "sha256", digest(name))).toList()));
  }

  @Property(tries = 100, seed = "6")
  void everyFormListsTheSameFiles(@ForAll("names") Set<String> names) {
    Map<String, Manifest.Entry> expected =
        names.stream()
            .collect(
                Collectors.toMap(
                    name -> "in/1/" + name,
                    name -> new Manifest.Entry("in/1/" + name, digest(name), null)));
    String gnu =
        names.stream()
            .map(name -> digest(name).toUpperCase(Locale.ROOT) + " *" + name + "\r\n")
            .collect(Collectors.joining());
    String bsd =
        names.stream()
            .map(name -> "SHA256 (" + name + ") = " + digest(name))
            .collect(Collectors.joining("\n"));

    assertThat(List.of(json(names), gnu, bsd))
        .allSatisfy(text -> assertThat(parse(text).orElseThrow().files()).isEqualTo(expected));
  }

  @Property(tries = 10, seed = "7")
  void jsonThatIsStillBeingWrittenIsNeverTakenAsWhole(@ForAll("names") Set<String> names) {
    String text = json(names);

    assertThat(IntStream.range(0, text.length()))
        .allSatisfy(length -> assertThat(parse(text.substring(0, length))).isEmpty());
  }

  @Provide
  Arbitrary<Set<String>> names() {
    return Arbitraries.strings()
        .withChars("aя1 _-()'}")
        .ofMaxLength(6)
        .map(middle -> "f" + middle + ".csv")
        .set()
        .ofMinSize(1)
        .ofMaxSize(4);
  }
}
