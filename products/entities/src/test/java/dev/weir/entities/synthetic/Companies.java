package dev.weir.entities.synthetic;

import java.util.Locale;
import java.util.function.UnaryOperator;

/** Firms with namesakes in other towns, sister firms, and neighbours in one office block. */
public final class Companies extends Population {
  private static final String[] HEADS =
      list(
          "Строй Тех Пром Агро Транс Энерго Мед Нефте Торг Авто Спец Гео Эко Металл Хим Юг Урал"
              + " Волга");
  private static final String[] TAILS =
      list(
          "сервис снаб маш инвест монтаж комплект трейд ресурс проект лайн сбыт центр строй"
              + " экспорт");
  private static final String[] WORDS =
      list(
          "Ромашка Вектор Альфа Гранит Орион Меридиан Восход Лидер Феникс Заря Атлант Импульс Квант"
              + " Щит");
  private static final String[] FORMS = {
    "ООО/Общество с ограниченной ответственностью/LLC", "АО/Акционерное общество/JSC"
  };

  public Companies(long seed) {
    super(seed, "name,inn,phone,city,address");
  }

  @Override
  void addGroup() {
    String town = common(RussianCustomers.TOWNS);
    String address = address();
    String phone = digits(10);
    String name = name();
    add(name, town, address, phone);
    if (chance(0.15)) {
      add(
          name + any(" Плюс", "-2", " Логистик", " Холдинг"),
          town,
          address,
          chance(0.5) ? phone : digits(10));
    }
    for (int tenants = copies(0.25); tenants > 1; tenants--) {
      add(name(), town, address, digits(10));
    }
  }

  private String name() {
    String compound = common(HEADS) + common(TAILS);
    return switch (random.nextInt(4)) {
      case 0 -> common(WORDS);
      case 1 -> compound;
      case 2 -> common(WORDS) + " " + compound;
      default -> any(RussianCustomers.STEMS) + any(TAILS);
    };
  }

  private String address() {
    return common(RussianCustomers.STREETS) + ", д. " + (1 + random.nextInt(120));
  }

  private void add(String name, String town, String address, String phone) {
    nextEntity();
    String[] forms = common(FORMS).split("/", -1);
    String inn = digits(10);
    for (int copies = copies(0.55); copies > 0; copies--) {
      int system = random.nextInt(3);
      UnaryOperator<String> spell = chance(0.25) ? text -> romanised(text, system) : text -> text;
      String written =
          any("%2$s «%1$s»", "%2$s \"%1$s\"", "%s, %s", "%s")
              .formatted(typed(name, 0.1), any(forms));
      record(
          spell.apply(chance(0.2) ? written.toUpperCase(Locale.ROOT) : written),
          orMissing(typed(inn, 0.03), 0.4, "0000000000"),
          orMissing(any("+7", "8") + (chance(0.2) ? digits(10) : phone), 0.3),
          spell.apply(town),
          orMissing(
              spell.apply(any("ул. ", "") + (chance(0.12) ? address() : typed(address, 0.05))),
              0.15));
    }
  }
}
