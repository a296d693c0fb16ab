@import dev.weir.core.Plural
@param TableView.Column column
@param long rows
!{var profile = column.profile();}
<article class="card column" data-item>
<div class="title"><h3>${DisplayText.value(column.name())}</h3><span class="aside path">${DisplayText.value(column.type())}</span></div>
@if(column.description() != null)<p class="muted">${DisplayText.prose(column.description())}</p>@endif
@if(column.whyHidden() != null)<p class="veiled">Its values are hidden: ${DisplayText.prose(column.whyHidden())}.</p>
@elseif(profile != null && profile.histogram().size() > 1)@template.chart(BarChart.ofHistogram(profile.histogram()), "small")
@elseif(profile != null && !profile.common().isEmpty())@template.shares(profile, rows)
@endif
@if(profile != null)
<dl class="figures">
<dt>Missing</dt><dd>${Plural.number(profile.nulls())}@if(profile.nulls() > 0) <small>${Plural.percent(profile.nulls(), rows)}</small>@endif</dd>
@if(profile.distinct() != null)<dt>Distinct</dt><dd>${Plural.number(profile.distinct())}</dd>@endif
@if(profile.minLength() != null)<dt>Length</dt><dd>${profile.minLength()}@if(!profile.minLength().equals(profile.maxLength())) to ${profile.maxLength()}@endif</dd>
@elseif(profile.min() != null)<dt>Least</dt><dd>@template.value(DisplayValue.of(profile.min()))</dd><dt>Greatest</dt><dd>@template.value(DisplayValue.of(profile.max()))</dd>@endif
@if(profile.mean() != null)<dt>Mean</dt><dd>${Plural.about(profile.mean())}</dd>@endif
</dl>
@endif
</article>
