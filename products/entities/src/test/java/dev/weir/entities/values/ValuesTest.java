package dev.weir.entities.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
  private static Column column(String name, String... values) {
    return Column.of(name, values.length, i -> values[i]);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          GIVEN_NAME|Юрий;Yuriy;IURII;Jurij;Yury
          GIVEN_NAME|Наталья;Natalia;Natalya;Natal'ja;Наталия
          GIVEN_NAME|Фёдор;Федор;Fyodor;Fedor
          GIVEN_NAME|Алексей;Alexey;Aleksei
          FAMILY_NAME|Щербаков;Shcherbakov;Scherbakov;Щeрбaкoв
          FAMILY_NAME|Кузнецов;Kuznetsov;Kuznetcov;Kuznecov
          FAMILY_NAME|Müller;MULLER
          FULL_NAME|Smith, John;Mr. John  Smith
          BIRTH_DATE|1985-03-07;07.03.1985;7 марта 1985 г.;Mar 7, 1985;19850307;07.03.85;1985-03-07T00:00:00
          BIRTH_DATE|12/31/1985;31.12.1985
          PHONE|+7 (916) 123-45-67;89161234567;79161234567.0;7.9161234567E10;916 123 45 67 доб. 12
          EMAIL|Ann.Lee+shop@gmail.com;annlee@googlemail.com;Ann <annlee@gmail.com>
          EMAIL|+7 (916) 123-45-67;89161234567
          IDENTIFIER|0274 062 111;274062111
          COMPANY|ООО «Ромашка»;Ромашка, общество с ограниченной ответственностью;Romashka LLC;OOO Romashka
          ADDRESS|г. Москва, ул. Ленина, д.5, кв.12;Moscow, Lenina 5-12
          LABEL|https://www.example.com/;WWW.example.com;example.com
          ADDRESS|12 North Main Street;12 N. Main St
          """)
  void spellingsBecomeOneValue(Kind kind, String spellings) {
    Column normalised = Normaliser.normalise(column("x", spellings.split(";", -1)), kind);
    assertThat(normalised.values()).hasSize(1);
    assertThat(normalised.codes()).containsOnly(0);
  }

  @ParameterizedTest
  @CsvSource({
    "PHONE,+7 (000) 000-00-00",
    "PHONE,1234567890",
    "EMAIL,noemail@shop.ru",
    "BIRTH_DATE,01.01.1900",
    "IDENTIFIER,000000000000",
    "FAMILY_NAME,Не указано",
    "ADDRESS,-",
    "COMPANY,N/A"
  })
  void placeholdersAreMissing(Kind kind, String value) {
    assertThat(Normaliser.normalise(column("x", value), kind).values()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "Иванов Пётр Ильич,petr ilikh ivanov",
    "Пётр Ильич Иванов,petr ilikh ivanov",
    "Иванов П.И.,p i ivanov",
    "Иванов ПИ,p i ivanov",
    "П. И. Иванов,p i ivanov",
    "Абрамович Роман Аркадьевич,roman arkadevikh abramovikh",
    "Роман Аркадьевич Абрамович,roman arkadevikh abramovikh",
    "Petrov Rinat,rinat  petrov",
    "Walter B. Grant,valter b grant"
  })
  void nameInOneFieldIsTakenApart(String whole, String parts) {
    PersonName name = PersonName.of("", "", "", PersonName.words(whole));
    assertThat(name.given() + " " + name.middle() + " " + name.family()).isEqualTo(parts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          c|EMAIL|a@example.com;b@example.org
          c|PHONE|+7 916 123-45-67;(202) 555-0101
          c|PHONE|9161234567;9037654321
          c|EMAIL|a@example.com;+7 916 123-45-67;89031234567
          c|FULL_NAME|Ким О.П.;Я. Белых
          c|LABEL|ООО;АО
          Имя|FULL_NAME|Ким Олег;Щукин И.
          Фамилия, имя, отчество|FULL_NAME|Ким Олег Ильич
          Фамилия И.О.|FULL_NAME|Ким О.И.
          ModelNo|IDENTIFIER|VW246H;MDRAS30G
          c|PHONE|84951234567;78121234567
          c|LABEL|https://www.example.com/en/about;http://example.org/shop
          c|FULL_NAME|Иванов Пётр Ильич;Anna Petrova
          c|FAMILY_NAME|Иванов;Petrova
          c|COMPANY|ООО Вектор;Acme Ltd
          c|ADDRESS|ул. Мира, 5;12 Main St
          c|IDENTIFIER|7701234560;7701234560;5009876541
          c|IGNORE|1;2;3
          ДатаРождения|BIRTH_DATE|01.02.1990
          email_verified|LABEL|yes;no
          """)
  void columnIsRecognised(String name, Kind kind, String values) {
    assertThat(Recogniser.kinds(List.of(column(name, values.split(";", -1))), Map.of()))
        .containsEntry(name, kind);
  }

  @Test
  void neighboursDecideWhoseNameAColumnHolds() {
    Column company = column("name", "ООО Вектор", "Acme Ltd");
    Column contact = column("contact", "Иванов Пётр Ильич", "Anna Petrova");
    assertThat(Recogniser.kinds(List.of(company, contact), Map.of()).values())
        .containsExactly(Kind.COMPANY, Kind.LABEL);
    assertThat(Recogniser.kinds(List.of(contact, company), Map.of()).values())
        .containsExactly(Kind.FULL_NAME, Kind.COMPANY);
    Column inn = column("inn", "7701234560", "5009876541");
    assertThat(Recogniser.kinds(List.of(contact, company, inn), Map.of()).values())
        .containsExactly(Kind.LABEL, Kind.COMPANY, Kind.IDENTIFIER);
    assertThat(
            Recogniser.kinds(
                List.of(column("name", "Wei Zhang"), column("dob", "1990-01-02")), Map.of()))
        .containsEntry("name", Kind.FULL_NAME);
  }

  @Test
  void managersNameIsNotTheCustomers() {
    Column manager = column("ФИО менеджера", "Орлова Анна", "Орлова Анна", "Орлова Анна");
    Column customer = column("ФИО", "Ким Олег", "Щукин Илья", "Белых Яна");
    Column inLatin = column("fio", "Oleg Kim", "Ilya Shchukin", "Yana Belykh");
    assertThat(Recogniser.kinds(List.of(manager, customer, inLatin), Map.of()).values())
        .containsExactly(Kind.LABEL, Kind.FULL_NAME, Kind.FULL_NAME);
  }

  private static List<Attribute> attributes(Column... columns) {
    Column sources = Column.of("source", columns[0].size(), record -> "a");
    return Attributes.of(new Values(List.of(columns), Map.of(), sources));
  }

  @Test
  void givenNameAndPatronymicMayShareAColumn() {
    assertThat(attributes(column("Фамилия", "Ким"), column("Имя Отчество", "Олег Петрович")))
        .extracting(attribute -> attribute.column().get(0))
        .containsExactly("kim", "oleg", "petrovikh");
  }

  @Test
  void fullAndShortCompanyNamesAreOneAndComeBeforeTheBank() {
    assertThat(
            attributes(
                column("Банк", "ПАО Банк", "ПАО Банк", "ПАО Банк"),
                column("Полное", "Акционерное общество Вектор", "Акционерное общество Щит", ""),
                column("Краткое", "АО Вектор", "АО Щит", "ООО Орион")))
        .extracting(attribute -> attribute.column().name())
        .containsExactly("Краткое + Полное", "Банк");
  }

  @Test
  void numberThatRelativesShareIsNoProof() {
    Column numbers = Column.of("tax id", 40, i -> "7701" + (583_920 + i / 2 * 37));
    assertThat(attributes(Column.of("first name", 40, i -> i % 2 == 0 ? "Ann" : "Bob"), numbers))
        .extracting(Attribute::kind)
        .containsExactly(Kind.GIVEN_NAME, Kind.CODE);
    assertThat(attributes(Column.of("first name", 40, i -> i % 4 < 2 ? "Ann" : "Bob"), numbers))
        .extracting(Attribute::kind)
        .containsExactly(Kind.GIVEN_NAME, Kind.IDENTIFIER);
  }

  @Property(tries = 300, seed = "1")
  void anyTextCanBeRecognisedAndNormalised(@ForAll("texts") String text, @ForAll Kind kind) {
    Values values =
        new Values(
            List.of(column("chosen", text), column("name", text)),
            Map.of("chosen", kind),
            column("source", "a"));
    assertThat(Attributes.of(values))
        .allSatisfy(attribute -> assertThat(attribute.column().get(0)).isNotBlank());
    assertThat(Dates.moments(new String[] {text})[0]).isNotNaN();
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.oneOf(
        Arbitraries.strings().ofMaxLength(30),
        Arbitraries.strings().withChars("0129 .,:/@+-&#;Eаиовnaё٣").ofMaxLength(20));
  }
}
