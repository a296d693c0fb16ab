package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lake.upkeep.CatalogRepair;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.CuttingProxy;
import dev.weir.pipeline.fixture.NightlyDeliveries;
import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.testkit.NeedsPostgres;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests runs that lose the connection to their PostgreSQL catalog. */
@NeedsPostgres
class LostConnectionTest extends OrdersFixture {
  private static final int STRIDE = 5;

  private CuttingProxy proxy;
  private NightlyDeliveries shop;

  @BeforeEach
  void publishThroughAProxy() throws IOException {
    PostgresServer.Database database = PostgresServer.newDatabase();
    proxy = new CuttingProxy(database.port());
    // Statements are not prepared, so that the text of each passes the proxy.
    project.write(
        "weir.yml",
        "catalog: "
            + new PostgresServer.Database(proxy.port(), database.name()).jdbcUrlWithLogin()
            + "&sslmode=disable&prepareThreshold=0");
    shop = new NightlyDeliveries(project, project::run);
    shop.deliver();
    shop.finish();
  }

  @AfterEach
  void closeProxy() throws IOException {
    proxy.close();
  }

  @Test
  void unansweredCommitIsReportedAsUnknownAndKeepsItsFiles() {
    for (boolean arrives : List.of(true, false)) {
      shop.deliver();
      AtomicBoolean isRelease = new AtomicBoolean();
      proxy.cutAt(
          message -> {
            isRelease.compareAndSet(false, message.contains("INSERT INTO weir_releases"));
            return isRelease.get() && message.contains("COMMIT");
          },
          arrives);
      project.run(3).says("got no answer", "It is unknown whether");
      assertThat(shop.publishedNights()).isEqualTo(shop.nights() - (arrives ? 0 : 1));
      shop.lapseLease();
      shop.finish();
      assertThat(CatalogRepair.check(project.settings()).findings()).isEmpty();
    }
  }

  @Test
  @Tag("slow")
  @Tag("faults")
  void lossAtAnyPointLeavesAWholeRelease() {
    shop.deliver();
    int failures = 0;
    for (int point = STRIDE; ; point += STRIDE) {
      AtomicInteger left = new AtomicInteger(point);
      proxy.cutAt(message -> left.decrementAndGet() == 0, point % 2 == 0);
      CallResult<?> result = project.run();
      if (!proxy.disarm()) {
        break;
      }
      boolean isPublished = shop.publishedNights() == shop.nights();
      if (result.exit() == 0) {
        assertThat(isPublished).isTrue();
      } else {
        failures++;
        result.exits(3).says("PostgreSQL catalog", "the connection was lost");
        assertThat(isPublished && !result.err().contains("unknown whether"))
            .as(result.err())
            .isFalse();
      }
      shop.lapseLease();
      if (isPublished) {
        shop.deliver();
      }
    }
    assertThat(shop.publishedNights()).isEqualTo(shop.nights());
    assertThat(failures).isGreaterThan(10);
    System.out.println("The connection was lost at " + failures + " points of a run");
  }
}
