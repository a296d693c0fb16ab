package dev.weir.lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.DeliveryState;
import dev.weir.lake.TestLake;
import dev.weir.lake.store.RawCopy;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestLake.Backend.class)
class DeliveryStoreTest {
  @Parameter TestLake.Backend backend;
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void chooseCatalog() {
    lake = new TestLake(temp.resolve("project"), backend);
  }

  private static long add(DeliveryStore store, String path, long arrival) {
    return store.add("orders", path, "", arrival, new RawCopy("hash", 1, "raw/" + path));
  }

  @Test
  void openDeliveriesComeByArrivalAndThenByTheNumbersInTheirPaths() {
    lake.write(
        writer -> {
          DeliveryStore store = writer.lake.deliveries();
          add(store, "a.csv", 2);
          add(store, "part10.csv", 1);
          add(store, "part9.csv", 1);
          Delivery skipped = store.byId(add(store, "b.csv", 1));
          store.update(
              skipped.outcome(DeliveryState.SKIPPED, "It has \0.", null, writer.lake.clock()));

          assertThat(store.open("orders"))
              .extracting(Delivery::path)
              .containsExactly("part9.csv", "part10.csv", "a.csv");
          assertThat(store.open("returns")).isEmpty();
          assertThat(store.byId(skipped.id()).reason()).isEqualTo("It has \uFFFD.");
        });
  }

  @Test
  void arrivalStaysOpenUntilItsDeliveriesAreJudged() {
    lake.write(
        writer -> {
          DeliveryStore store = writer.lake.deliveries();
          Delivery first = store.byId(add(store, "a.csv", store.nextArrival(table -> true)));
          assertThat(store.nextArrival(table -> true)).isEqualTo(1);

          store.update(first.outcome(DeliveryState.BLOCKED, "", null, writer.lake.clock()));
          assertThat(store.nextArrival(table -> true)).isEqualTo(2);
        });
  }

  @Test
  void removedRowsCountOnlyWithTheDeliveryThatNotedThem() {
    BitSet rows = new BitSet();
    rows.set(1, 501);
    rows.set(730);

    lake.write(
        writer -> {
          RemovedRowStore store = writer.lake.deliveries().removedRows();
          store.add("orders", 1, 2, rows);

          assertThat(store.of("orders", Set.of(2L))).isEqualTo(Map.of(1L, rows));
          assertThat(store.of("orders", Set.of(3L))).isEmpty();
        });
  }
}
