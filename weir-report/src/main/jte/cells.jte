@import java.util.List
@import java.util.Map
@param List<String> columns
@param Map<String, ?> values
@for(var column : columns)<td>@if(values.containsKey(column))@template.value(DisplayValue.of(values.get(column)))@endif</td>@endfor
