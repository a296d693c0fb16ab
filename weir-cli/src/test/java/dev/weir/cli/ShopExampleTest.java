package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example project in {@code examples/shop} from end to end. */
class ShopExampleTest {
  private static final Path SHOP = Path.of("../examples/shop");
  private static final String COUNTS =
      "select (select count(*) from orders), (select count(*) from order_lines), (select count(*)"
          + " from customers)";

  private CommandLineProject shop;

  private void copy(String from, String to) throws IOException {
    try (Stream<Path> files = Files.walk(SHOP.resolve(from))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        shop.write(to + "/" + SHOP.resolve(from).relativize(file), Files.readAllBytes(file));
      }
    }
  }

  @BeforeEach
  void publishThenAddTheBadNight(@TempDir Path temp) throws IOException {
    shop = new CommandLineProject(temp);
    copy("tables", "tables");
    copy("inbox", "inbox");
    shop.run(0).says("14 records went to quarantine");
    copy("bad-night", "inbox");
    shop.run(1)
        .says("BLOCKED orders. No table changed.", "order_id = 5070", "status = 'lost'", "skip 15");
    assertThat(shop.rows(COUNTS)).containsExactly("173|327|44");
  }

  @Test
  void contactsFindTheirAccountsAndRelativesStayApart() {
    assertThat(
            shop.rows(
                "select string_agg(record_id, ' ' order by record_id) g from people group by"
                    + " entity_id having count(*) > 1 order by g"))
        .containsExactly("101 c8 c9", "102 c5 c6", "108 c10", "124 c1 c2", "126 c3 c4");
    assertThat(shop.rows("select count(*) from link_same_as join hub_customer using (customer_hk)"))
        .containsExactly("44");
  }

  @Test
  void correctedNightPublishes() {
    String file = "inbox/2026-03-04/orders.csv";
    shop.write(
        file, shop.read(file).replace(",lost,", ",refunded,").replaceAll("(?m)^5070,.*\n", ""));
    shop.run(0).says("Release 2");
    assertThat(shop.rows(COUNTS)).containsExactly("193|368|49");
    assertThat(shop.rows(COUNTS, 1)).containsExactly("173|327|44");
  }

  @Test
  void skippedNightLeavesItsCustomers() {
    shop.weir("skip", "inbox/2026-03-04/orders.csv").exits(0);
    shop.weir("skip", "inbox/2026-03-04/order_lines.csv").exits(0);
    shop.run(0);
    assertThat(shop.rows(COUNTS)).containsExactly("173|327|49");
  }
}
