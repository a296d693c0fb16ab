@import dev.weir.core.Plural
@import dev.weir.core.profile.ColumnProfile
@param ColumnProfile profile
@param long rows
<ul class="shares">@for(var common : profile.common().stream().limit(5).toList())<li style="--w:${BarChart.percent(common.count(), rows)}%">@template.value(DisplayValue.of(common.value()))<span>${Plural.percent(common.count(), rows)}</span></li>@endfor</ul>
