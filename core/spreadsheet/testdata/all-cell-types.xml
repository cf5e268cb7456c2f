<x:worksheet><x:sheetData>
<x:row><x:c t="inlineStr"><x:is><x:t>URL</x:t></x:is></x:c><x:c r="C1" t="str"><x:f>"/f"</x:f><x:v>Traffic</x:v></x:c></x:row>
<x:row r="3"><x:c r="A3" t="s"><x:v>0</x:v></x:c><x:c r="B3"/><x:c r="C3"><x:v>1.234</x:v></x:c></x:row>
<x:row><x:c t='s'><x:v>2</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c><x:c t="n"><x:v>1.5E3</x:v></x:c></x:row>
<x:row><x:c t="inlineStr"><x:is><x:t>/b?x=1&amp;<![CDATA[y=2]]></x:t></x:is></x:c></x:row>
</x:sheetData></x:worksheet>
