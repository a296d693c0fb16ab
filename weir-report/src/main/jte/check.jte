@import dev.weir.core.result.CheckResult
@import dev.weir.core.result.State
@param CheckResult check
@param State state
!{var badge = Badge.of(check.status(), state);}
<article class="check ${badge.style()}">
<div class="title">@template.badge(badge) <h5>${Display.prose(check.rule())}</h5> <span class="name">${Display.prose(check.name())}</span></div>
@if(check.description() != null)
  <p class="muted">${Display.prose(check.description())}</p>
@endif
<p class="finding">${Display.prose(check.finding())}</p>
@if(!check.samples().isEmpty())
  @template.samples(check.samples())
@endif
@if(!check.groups().isEmpty())
  @template.groups(check.groups())
@endif
</article>
