package dev.weir.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.text.Normalizer;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "Paid On|paid_on",
        "paidOn|PAID-ON",
        "Province/State|Province_State",
        "Long_|long",
        "Price ($)|price_$",
        "PM2.5|pm2_5",
        "Address 1|address1",
        "Name*|name",
        "Active?|active",
        "No.|no",
        "@timestamp|timestamp",
        "Cafe\u0301|CAFÉ",
        "Straße|STRASSE",
        "İl|il",
        "ＩＤ|id",
        "Temp (℃)|temp °C",
        "area m²|area_m2",
        "\uFEFFid|id",
        "Sales - net|sales_net",
        "A\u2212|a-",
        "2020-01|2020_01",
        "ΟΔΟΣ Α|οδοςα"
      })
  void namesThatMeanTheSameAreEqual(String one, String other) {
    assertThat(Names.loose(one)).isEqualTo(Names.loose(other));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "price ($)|price (€)",
        "price ($)|price",
        "rate %|rate",
        "rate %|rate ‰",
        "temp °C|tempc",
        "A+|A-",
        "A-|A",
        "A- count|A count",
        ">5|<5",
        "<=5|<5",
        "order #|order",
        "∆ price|price",
        "1.5|15",
        "1-10|11-0",
        "-5|5",
        "t -1|t1",
        ".5|5",
        "height (')|height (\")",
        "कल|काल",
        "a!=b|a=b"
      })
  void signsTellNamesApartButNotForHiding(String one, String other) {
    assertThat(Names.loose(one)).isNotEqualTo(Names.loose(other));
    assertThat(Names.letters(one)).isEqualTo(Names.letters(other));
  }

  @ParameterizedTest
  @CsvSource({
    "lat,Latitude,true",
    "email,customerEmail,true",
    "coupon,cupon,true",
    "price,price ($),true",
    "lat,platform,false",
    "date,last_update,false",
    "address1,address2,false",
    "id,idle,false",
    "date,rate,false"
  })
  void aRenameIsCloseToItsName(String one, String other, boolean isClose) {
    assertThat(Names.mayBeRenamed(one, other)).isEqualTo(isClose);
    assertThat(Names.mayBeRenamed(other, one)).isEqualTo(isClose);
  }

  @Property(seed = "7")
  void caseSpacingAndNormalFormNeverCount(
      @ForAll
          @Chars({'a', 'É', 'ß', 'σ', '1', '$', '%', '-', '.', ' ', '(', ')'})
          @StringLength(max = 8)
          String middle) {
    String name = "x" + middle;
    String respelled =
        " "
            + Normalizer.normalize(name, Normalizer.Form.NFD)
                .toUpperCase(Locale.ROOT)
                .replace(' ', '_');
    assertThat(Names.loose(respelled)).isEqualTo(Names.loose(name));
    assertThat(Names.letters(Normalizer.normalize(name, Normalizer.Form.NFD)))
        .isEqualTo(Names.letters(name));
  }
}
