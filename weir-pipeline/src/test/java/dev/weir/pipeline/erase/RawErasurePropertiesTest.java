package dev.weir.pipeline.erase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.pipeline.erase.SenderFormat.Person;
import dev.weir.pipeline.fixture.ErasingProject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

class RawErasurePropertiesTest {
  private static final List<String> NOTES =
      List.of("plain", "two\nlines", "a, b", "say \"hi\"", "Zoë", "007");

  private static String contract(SenderFormat format, String note) {
    return """
    from: {files: 'inbox/*/people.%s'}
    extra_columns: ignore
    max_invalid: 1
    columns:
      id: {type: int, checks: [unique]}
      email: text
      points: {type: int, checks: [{between: {min: 10}, on_fail: quarantine, max_failures: 100}]}
      %s
    """
        .formatted(format.extension, note);
  }

  @Tag("slow")
  @Property(tries = 2, seed = "7", shrinking = ShrinkingMode.OFF)
  void aReplayGivesTheOtherRecordsInEveryFormat(@ForAll long seed) throws Exception {
    for (SenderFormat format : SenderFormat.values()) {
      try (Scratch scratch = Scratch.temporary()) {
        play(new ErasingProject(scratch.newFile("project")), format, new Random(seed));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(format + ": " + e.getMessage(), e);
      }
    }
  }

  private static void play(ErasingProject project, SenderFormat format, Random random)
      throws Exception {
    List<Person> people =
        IntStream.range(11, 15 + random.nextInt(6))
            .mapToObj(
                id ->
                    new Person(id, NOTES.get(random.nextInt(NOTES.size())), 1 + random.nextInt(40)))
            .toList();
    String file = "inbox/1/people." + format.extension;
    byte[] bytes = format.write(people);
    project.write(file, bytes);
    project.contract("people", contract(format, "note: text"));
    project.run(0);
    String rows = "select id, email, points, note from people order by id";
    String quarantine = "select line, file, raw from quarantine.people order by all";
    List<String> loaded = new ArrayList<>(project.rows(rows));
    List<String> setAside = new ArrayList<>(project.rows(quarantine));
    project.contract("people", contract(format, ""));
    project.replay("people").exits(0);

    // The second erasure rewrites the copy that the first has written.
    Set<String> erased = new HashSet<>();
    for (int erasure = 0; erasure < 2; erasure++) {
      String[] emails =
          random
              .ints(2, 0, people.size())
              .mapToObj(at -> people.get(at).email())
              .toArray(String[]::new);
      project.erase("people", "email in ('" + String.join("', '", emails) + "')").exits(0);
      erased.addAll(List.of(emails));
    }
    project.write(file, bytes);
    project.write(file.replace("/1/", "/copy/"), bytes);
    project.run(0);
    project.contract("people", contract(format, "note: text"));
    project.replay("people").exits(0);

    loaded.removeIf(row -> erased.stream().anyMatch(row::contains));
    setAside.removeIf(row -> erased.stream().anyMatch(row::contains));
    assertThat(project.rows(rows)).isEqualTo(loaded);
    assertThat(project.rows(quarantine)).isEqualTo(setAside);
    assertThat(
            project.rows(
                "select state, delivered - loaded - quarantined, erased from quality.deliveries"
                    + " order by delivery"))
        .first()
        .isEqualTo("published|0|" + erased.size());
    assertThat(project.states("people")).containsExactly("published", "duplicate");
    project.assertGone(erased.toArray(String[]::new));
  }
}
