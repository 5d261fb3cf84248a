<?xml version="1.0" encoding="UTF-8"?>
<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01" xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">
<Cube><Cube time="2027-02-05"><Cube currency="USD" rate="1.25"/><Cube currency="JPY" rate="180.00"/><Cube currency="GBP" rate="0.875"/></Cube></Cube>
</gesmes:Envelope>
