@param BarChart chart
@param String size
<figure class="chart ${size}" tabindex="0" aria-label="${chart.title()}. Use the arrow keys to read each bar.">
<figcaption aria-live="polite"><span>${chart.title()}</span>@if(!chart.top().isEmpty())<span>up to ${chart.top()}</span>@endif</figcaption>
<div class="bars">@for(var bar : chart.bars())<i class="${bar.tone().style()}${bar.marked() ? " marked" : ""}" style="${bar.style()}" title="${bar.words()}"></i>@endfor</div>
<p class="axis"><span>${chart.first()}</span>@if(chart.hasMarks())<span>dotted: the rule changed</span>@endif<span>${chart.bars().size() > 1 ? chart.last() : ""}</span></p>
</figure>
