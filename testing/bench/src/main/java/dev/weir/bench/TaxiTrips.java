package dev.weir.bench;

import java.io.IOException;
import java.nio.file.Path;

/**
 * Generates a feed unlike the kit's orders. It has text keys, semicolons, decimal commas, day-first
 * dates, quoted Cyrillic, and a second night that updates one row in twenty and breaks one in ten
 * thousand.
 */
final class TaxiTrips {
  static final String RIDERS =
      """
      from: {files: inbox/*/riders.csv, settle: 0s}
      columns:
        rider: {type: bigint, checks: [not_null, unique]}
        phone: {type: text, sensitive: true, checks: [{matches: '^\\+7 \\d{3} \\d{7}$'}]}
        city: text
      """;

  static final String COLUMNS =
      """
      columns:
        trip: {type: text, checks: [not_null]}
        rider: {type: bigint, checks: [not_null]}
        day: {type: date, checks: [not_null]}
        seen: timestamptz
        km: {type: double, checks: [{between: {min: 0}}, {median: {min: 1}}]}
        fare: {type: 'decimal(9,2)', checks: [{between: {min: 0}, on_fail: quarantine}]}
        paid: boolean
        tariff: {type: text, checks: [{in: [эконом, комфорт, бизнес]}]}
        address: {type: text, checks: [{length: {max: 200}}]}
      """;

  static final String TRIPS =
      """
      from: {files: inbox/*/trips.csv, settle: 0s}
      load: merge
      key: [trip]
      watermark: seen
      checks: [{references: {columns: rider, to: riders.rider}, on_fail: wait}]
      """
          + COLUMNS;

  static final String TAKINGS =
      """
      from: {sql: 'select city, day, sum(fare) as fares from trips join riders using (rider) group by 1, 2'}
      checks: [{name: paid_days, holds: fares > 0, by: [city], on_fail: warn}]
      """;

  private static final String SCRIPT =
      """
      CREATE MACRO pick(i, salt, n) AS (hash(i, salt) % n)::BIGINT;
      CREATE MACRO trips(night, step) AS TABLE SELECT md5(i::TEXT)::UUID::TEXT AS trip,
        pick(i, 1, ${rows} // 10) AS rider, DATE '2025-01-01' + pick(i, 2, 365)::INT AS day,
        TIMESTAMP '2026-01-01' + to_days(night) + to_seconds(pick(i, 3, 86400)) AS seen,
        pick(i, 4, 400000) / 10000 AS km,
        (if(i % 10000 = 0, -1, 99 + pick(i, 5, 200000) + night) / 100)::DECIMAL(9,2) AS fare,
        pick(i, 6, 9) > 0 AS paid, ['эконом', 'комфорт', 'бизнес'][1 + pick(i, 7, 3)] AS tariff,
        'ул. ' || ['Ленина', 'Мира', 'Новая; ЖК "Река"'][1 + pick(i, 8, 3)] || ', д. ' || pick(i, 9, 900) AS address
        FROM range(0, ${rows}, step) t(i);
      CREATE MACRO saved(night, step) AS TABLE SELECT * REPLACE (strftime(day, '%d.%m.%Y') AS day,
        strftime(seen, '%Y-%m-%dT%H:%M:%S+03:00') AS seen, replace(km::TEXT, '.', ',') AS km,
        replace(fare::TEXT, '.', ',') AS fare) FROM trips(night, step);
      COPY (FROM saved(1, 1)) TO '${out}-1.csv' (DELIMITER ';');
      COPY (FROM saved(2, 20)) TO '${out}-2.csv' (DELIMITER ';');
      COPY (FROM trips(1, 1)) TO '${out}.parquet';
      COPY (SELECT i AS rider, '+7 9' || (10 + i % 90) || ' ' || (1000000 + i) AS phone, 'city ' || i % 40 AS city
        FROM range(${rows} // 10) t(i)) TO '${out}-riders.csv' (DELIMITER ';');
      """;

  private TaxiTrips() {}

  /**
   * Returns the start of the files' paths, which end in -1.csv, -2.csv, -riders.csv and .parquet.
   */
  static Path generate(Workspace workspace, long rows) throws IOException {
    return workspace.data("trips-" + rows, SCRIPT, "rows=" + rows);
  }
}
