package dev.weir.analysis.profile;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;

/** Generated feeds of a business, whose keys and closed sets are known. */
final class SyntheticFeeds {
  private static final List<String> STATUSES =
      List.of(
          "completed",
          "pending",
          "shipped",
          "cancelled",
          "refunded",
          "failed",
          "on_hold",
          "returned",
          "disputed",
          "expired",
          "draft",
          "fraud");

  /** The {@code columns} are each {@code name:kind}, with the kinds of {@link #value}. */
  record Feed(String file, String key, String status, String email, String columns) {}

  static final List<Feed> ALL =
      List.of(
          new Feed(
              "orders.csv",
              "order_id",
              "status",
              "",
              "order_id:serial customer_id:parent status:set12 amount:money created_at:time"),
          new Feed(
              "orders.csv",
              "order_number",
              "state",
              "",
              "id:serial order_number:code customer_id:parent state:set7 total:money"),
          new Feed(
              "shop_orders_export.csv",
              "order_id",
              "status_code",
              "",
              "customer_id:parent order_id:random status_code:SET5 amount:money"),
          new Feed(
              "customers.csv",
              "customer_id",
              "segment",
              "email",
              "customer_id:code email:email segment:set4 signed_up:time"),
          new Feed(
              "crm.csv",
              "contact_id",
              "lifecycle_stage",
              "email",
              "email:email lifecycle_stage:set9 contact_id:gaps account_id:parent"),
          new Feed(
              "payments.csv",
              "txn_id",
              "result",
              "",
              "paid_at:time txn_id:gaps order_id:parent result:SET6 amount:money"),
          new Feed(
              "payments.csv",
              "reference",
              "payment_status",
              "",
              "order_id:parent reference:code payment_status:SET11 amount:money"),
          new Feed(
              "events.json",
              "event_id",
              "event_name",
              "",
              "at:time user_id:parent event_id:uuid event_name:set10"),
          new Feed(
              "clicks.csv",
              "message_id",
              "action",
              "",
              "user_id:parent message_id:uuid action:set3 at:time"),
          new Feed(
              "tickets.csv",
              "ticket",
              "resolution",
              "",
              "ticket:gaps agent_id:parent resolution:set8 opened_at:time"));

  private SyntheticFeeds() {}

  static List<ObjectNode> rows(Feed feed, int count) {
    Random random = new Random(feed.columns().hashCode() + count);
    List<ObjectNode> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      ObjectNode record = JsonNodeFactory.instance.objectNode();
      for (String column : feed.columns().split(" ", -1)) {
        String[] parts = column.split(":", -1);
        record.put(parts[0], value(parts[1], row, count, random));
      }
      rows.add(record);
    }
    return rows;
  }

  private static String value(String kind, int row, int count, Random random) {
    return switch (kind) {
      case "serial" -> String.valueOf(1_000 + row);
      case "gaps" -> String.valueOf(7_000_000L + row * 5_000L + random.nextInt(5_000));
      case "random" -> String.valueOf(random.nextLong(1L << 50, 1L << 53));
      case "code" -> "AB-" + (100_000 + row);
      case "uuid" -> new UUID(random.nextLong(), random.nextLong()).toString();
      // So many parents that a small delivery may well name none twice.
      case "parent" -> String.valueOf(1 + random.nextInt(50 * count));
      case "money" -> BigDecimal.valueOf((long) Math.exp(8 + random.nextGaussian()), 2).toString();
      case "time" -> Instant.ofEpochSecond(1_770_000_000L + row * 7L).toString();
      case "email" -> "user" + row + "@example.org";
      default -> {
        // Each value is half as common as the one before: the twelfth is in one row of 2,000.
        String status =
            STATUSES.get(
                Math.min(
                    Integer.numberOfTrailingZeros(random.nextInt()),
                    Integer.parseInt(kind.substring(3)) - 1));
        yield kind.startsWith("SET") ? status.toUpperCase(Locale.ROOT) : status;
      }
    };
  }
}
