package dev.weir.report.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.Advice;
import dev.weir.core.result.TableStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LineageMapTest {
  /** Products read earlier tables, and checks read any, cycles included. */
  @Property(seed = "3", tries = 200)
  void everyFeedIsDrawnAndNoBoxesOverlap(@ForAll long seed) {
    Random random = new Random(seed);
    int size = 2 + random.nextInt(12);
    List<String> names =
        IntStream.range(0, size)
            .mapToObj(i -> "t" + i)
            .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(names, random);
    List<TableStatus> tables = new ArrayList<>();
    Map<String, Set<String>> reads = new HashMap<>();
    for (String name : names) {
      List<String> inputs =
          tables.stream().map(TableStatus::table).filter(other -> random.nextInt(5) == 0).toList();
      reads.put(
          name,
          names.stream()
              .filter(
                  other ->
                      inputs.contains(other) || (!other.equals(name) && random.nextInt(8) == 0))
              .collect(Collectors.toSet()));
      tables.add(
          new TableStatus(
              name,
              null,
              null,
              !inputs.isEmpty(),
              inputs,
              TableStatus.Condition.PUBLISHED,
              "",
              Advice.NONE,
              0,
              0,
              0,
              null,
              null,
              null,
              List.of()));
    }
    LineageMap map = new LineageMap(tables, reads::get);

    assertThat(map.lines.stream().filter(LineageMap.Line::feeds))
        .hasSize(tables.stream().mapToInt(table -> table.inputs().size()).sum());
    for (LineageMap.Box box : map.boxes) {
      assertThat(box.y() + LineageMap.BOX_HEIGHT).isBetween(LineageMap.BOX_HEIGHT, map.height);
      assertThat(map.boxes)
          .filteredOn(
              other ->
                  other.x() == box.x() && Math.abs(other.y() - box.y()) < LineageMap.BOX_HEIGHT)
          .containsExactly(box);
    }
  }
}
