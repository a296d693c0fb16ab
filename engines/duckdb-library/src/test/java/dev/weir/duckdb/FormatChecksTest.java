package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Status;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values are reserved for documentation, published as test numbers, or made up. */
class FormatChecksTest {
  private static final CsvCheckFixture TRIAL = new CsvCheckFixture();

  @AfterAll
  static void close() {
    TRIAL.close();
  }

  @Test
  void email() {
    passes(
        "email",
        "a@example.com",
        "First.O'Last+tag@mail.EXAMPLE.co.uk",
        "josé@bücher.example",
        "почта@пример.рф",
        "用户@例子.测试",
        "संपर्क@उदाहरण.भारत",
        "a@xn--e1afmkfd.xn--p1ai",
        "a".repeat(64) + "@" + "b".repeat(63) + ".com");
    fails(
        "email",
        "a@example",
        "a@@example.com",
        "a..b@example.com",
        "a.@example.com",
        "a b@example.com",
        " a@example.com",
        "a@example.com\n",
        "a@example.com\u00A0",
        "a\u200B@example.com",
        "a@-example.com",
        "a@example..com",
        "a@example.c",
        "a@192.0.2.10",
        "A <a@example.com>",
        "a@example.com,b@example.com",
        "a".repeat(65) + "@example.com",
        "a@" + "b".repeat(64) + ".com",
        "a@" + "b.".repeat(125) + "com");
  }

  @Test
  void phone() {
    passes(
        "phone",
        "+12025550123",
        "+1 (202) 555-0123 ext. 12",
        "+1.202.555.0123x7",
        "+44 (0)20 7946 0958",
        "(+44) 20\u00A07946\u00A00958");
    fails(
        "phone",
        "202-555-0123",
        "+1 202 555 012",
        "+999 1234567",
        "call +12025550123",
        "+1 800 FLOWERS",
        "+12025550123 ");
    passes("{format: phone, region: gb}", "020 7946 0958", "00 1 202 555 0123", "+12025550123");
    passes("{format: phone, region: RU}", "8 (301) 123-45-67", "+7 301 123-45-67, доб. 5");
    fails("{format: phone, region: GB}", "7946 0958", "0000000000");
  }

  @Test
  void url() {
    passes(
        "url",
        "https://example.com",
        "HTTP://user:pw@example.com.:65535/a%20b/?q=[1]&r=é#top",
        "https://пример.рф/путь",
        "http://localhost:8080",
        "http://192.0.2.1/",
        "http://[2001:db8::1]:80/",
        "s3://2026-my_bucket/key");
    fails(
        "url",
        "example.com",
        "www.example.com/a",
        "http://",
        "http:/example.com",
        "http:///a",
        "http://example..com",
        "http://-example.com",
        "http://example.com:65536",
        "http://999.0.2.1",
        "http://[2001:db8]/",
        "http://example.com/a b",
        "http://example.com/a\u00A0",
        "mailto:a@example.com");
  }

  @Test
  void uuid() {
    String uuid = "f81d4fae-7dec-11d0-a765-00a0c91e6bf6";
    passes("uuid", uuid, "{" + uuid + "}", uuid.replace("-", ""), uuid.replace('f', 'F'));
    fails("uuid", uuid + "0", "{" + uuid, uuid.replace('f', 'g'), uuid.replaceFirst("-", ""));
  }

  @Test
  void ip() {
    String[] four = {"0.0.0.0", "192.0.2.1", "255.255.255.255"};
    String[] six = {
      "::",
      "::1",
      "2001:DB8::",
      "2001:db8::8:800:200c:417a",
      "1:2:3:4:5:6:7:8",
      "1:2:3:4:5:6:7::",
      "::2:3:4:5:6:7:8",
      "::ffff:192.0.2.1",
      "1:2:3:4:5:6:192.0.2.1",
      "1:2:3:4:5::192.0.2.1"
    };
    passes("ipv4", four);
    passes("ipv6", six);
    passes("ip", four[1], six[3]);
    fails("ipv4", six[1], six[7]);
    fails("ipv6", four);
    fails(
        "ip",
        "256.0.2.1",
        "192.0.2",
        "192.0.02.1",
        "192.0.2.1.5",
        "192.0.2.0/24",
        ":::",
        "1::2::3",
        "12345::",
        "1:2:3:4:5:6:7",
        "1:2:3:4:5:6:7:8:9",
        "1:2:3:4::5:6:7:8",
        "1:2:3:4:5:6::192.0.2.1",
        "fe80::1%eth0",
        "2001:db8::/32",
        "[::1]");
  }

  @Test
  void iban() {
    passes(
        "iban",
        "GB82WEST12345698765432",
        "gb82 west 1234 5698 7654 32",
        "DE89-3704-0044-0532-0130-00",
        "NO9386011117947");
    // The last two have the right check digits, but a wrong length and an unknown country.
    fails(
        "iban",
        "GB83WEST12345698765432",
        "GB82WEST12345698765432 ",
        "GB82WEſT12345698765432",
        "GB",
        "GB88WEST1234569876543",
        "ZZ33WEST12345698765432");
  }

  @Test
  void card() {
    passes("card", "4111111111111111", "5555-5555-5555-4444", "3782 822463 10005");
    fails(
        "card",
        "4111111111111112",
        "0000 0000 0000 0000",
        "79927398713",
        "4111 **** **** 1111",
        "-4111111111111111");
  }

  @Test
  void codes() {
    passes("country", "NO", "NA", "US", "SS");
    fails("country", "no", "UK", "XK", "USA", "SU");
    passes("country_alpha3", "NOR", "USA");
    fails("country_alpha3", "NO", "GER", "usa");
    passes("currency", "EUR", "RUB", "XAU", "UYW", "DEM");
    fails("currency", "eur", "EURO", "RMB", "BTC", "$");
  }

  @Test
  void russianNumbers() {
    passes("inn", "1234567894", "123456789047", "1234 567894", "0123456788");
    fails("inn", "1234567895", "123456789037", "123456789048", "12345678904", "0000000000");
    passes("ogrn", "1022200525819", "385768585948949");
    fails("ogrn", "1022200525818", "385768585948948", "10222005258190", "0000000000011");
    passes("snils", "112-233-445 95", "11223344595", "112 233 445-95", "001-001-998 00");
    fails(
        "snils",
        "112-233-445 96",
        "112-233-445",
        "001-001-999 00",
        "000-000-000 00",
        "000-000-000 01");
  }

  @Test
  void aColumnOfAnInferredTypeIsJudgedAsItWasWritten() {
    assertThat(judge("columns: {v: {checks: [{format: inn}]}}", "v\n0123456788").status())
        .isEqualTo(Status.PASSED);
    assertThat(judge("columns: {v: {checks: [{strftime: '%d.%m.%Y'}]}}", "v\n31.01.2026").status())
        .isEqualTo(Status.PASSED);
  }

  @ParameterizedTest
  @CsvSource({"format: email", "format: iban", "json", "date_like", "json_schema: 'false'"})
  void nullsAreSkipped(String check) {
    assertThat(judge(under(check), "id,v\n1,\n2,x").rows()).isEqualTo(new RowCounts(2, 1, 1));
  }

  private static void passes(String format, String... values) {
    ends(Status.PASSED, format, List.of(values));
  }

  private static void fails(String format, String... values) {
    ends(Status.FAILED, format, List.of(values));
  }

  private static void ends(Status expected, String format, List<String> values) {
    for (String value : values) {
      CheckResult result = judge(under("format: " + format), "id,v\n1,\"" + value + "\"");
      assertThat(result.status())
          .as("%s on <%s>: %s", format, value, result.finding())
          .isEqualTo(expected);
      assertThat(result.rows().judged()).isEqualTo(1);
    }
  }

  private static String under(String check) {
    return "columns:\n  v:\n    checks:\n      - " + check;
  }

  private static CheckResult judge(String yaml, String csv) {
    Contract contract = CsvCheckFixture.read(yaml + "\nextra_columns: keep\n");
    return TRIAL.run(contract, csv, "").checks().stream()
        .filter(result -> result.check().equals(contract.checks().get(0).type().name()))
        .findFirst()
        .orElseThrow();
  }
}
