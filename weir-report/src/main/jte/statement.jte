@import dev.weir.core.result.CheckResult
@param CheckResult check
<dl class="statement">
@if(check.description() != null)<dt>Rule</dt><dd>${DisplayText.prose(check.description())}</dd>@endif
<dt>Expected</dt><dd>${DisplayText.prose(check.rule())}</dd>
<dt>${check.status().couldNotRun() ? "Cause" : "Found"}</dt><dd class="found">${DisplayText.prose(check.finding().replaceFirst("^found ", ""))}</dd>
@if(check.waiver() != null)<dt>Waiver</dt><dd>It ${check.waiver().phrase()}.</dd>@endif
@template.violations(check.violations())
</dl>
