package offer

// How shops word things. Each list runs from English through the Germanic, Romance,
// Slavic and other languages of Europe to those of Asia.

// The ways to buy.
var (
	buyPhrases = phrasesOf(`add to cart, add to bag, add to basket, add to trolley, add to shopping, add to my cart, add to my bag,
		add to my basket, add to order, add to tote, addtocart, buy now, buy it now, buy online, order now, place bid,
		in den warenkorb, in den einkaufswagen, in die einkaufstasche, zum warenkorb hinzufügen, jetzt kaufen, sofort kaufen, jetzt bestellen,
		in winkelwagen, in winkelmand, in winkelmandje, in mijn winkelwagen, in de winkelwagen,
		in het winkelmandje, toevoegen aan winkelwagen, aan winkelwagen toevoegen, bestel nu, nu kopen, lägg i varukorg, lägg i varukorgen,
		lägg i kundvagn, lägg i kundvagnen, lägg till i varukorg, lägg till i varukorgen, læg i kurv, læg i kurven, læg i indkøbskurv,
		tilføj til kurv, legg i handlekurv, legg i handlekurven, legg i handlevogn, setja í körfu,
		ajouter au panier, ajouter à mon panier, j'achète, achat immédiat, acheter maintenant, añadir al carrito,
		añadir al carro, añadir a la cesta, añadir a la bolsa, añadir a mi, agregar al carrito, agregar al carro, agregar a la bolsa,
		agregar a mi bolsa, agregar a bolsa, comprar ahora, comprar ya, afegir a la cistella, aggiungi al carrello, aggiungi alla borsa,
		acquista ora, compra ora, adicionar ao carrinho, adicionar ao cesto, adicionar à sacola, adicionar à cesta, adicionar ao saco,
		comprar agora, comprar já, adaugă în coș, cumpără acum,
		do koszyka, kup teraz, do košíku, do košíka, v košarico, u košaricu, u korpu, у корпу, в корзину, купить сейчас, купить в 1 клик,
		купить в один клик, в кошик, до кошика, у кошик, в количката, в количка, в кошницата, во кошничка,
		lisää ostoskoriin, lisää koriin, lisa ostukorvi, lisa korvi, pievienot grozam, ielikt grozā, į krepšelį, kosárba, στο καλάθι,
		sepete ekle, hemen al, satın al, səbətə, себетке,
		أضف إلى السلة, إضافة إلى السلة, أضف للسلة, إضافة للسلة, أضف إلى العربة, أضف إلى عربة, أضف إلى سلة, إضافة إلى عربة, إلى الحقيبة,
		إلى حقيبة, اشتر الآن, اشتري الآن, הוסף לסל, הוספה לסל, הוסף לעגלה, הוספה לעגלה, קנה עכשיו, افزودن به سبد, कार्ट में जोड़ें, अभी खरीदें,
		thêm vào giỏ, mua ngay, chọn mua, tambah ke keranjang, masukkan keranjang, beli sekarang, tambah ke troli, ใส่ตะกร้า, ใส่รถเข็น,
		เพิ่มลงตะกร้า, เพิ่มลงในตะกร้า, เพิ่มไปยังรถเข็น, ซื้อเลย, カートに入れる, カートへ入れる, カートに追加, かごに入れる, かごに追加, カゴに入れる,
		バッグに入れる, 購入手続きへ, 購入する, 今すぐ買う, 加入购物车, 加入购物袋, 立即购买, 加入購物車, 放入購物車, 加入購物袋, 立即購買, 直接購買,
		立即搶購, 馬上購買, 我要購買, 장바구니 담기, 장바구니에 담기, 장바구니담기, 구매하기, 바로구매, 바로 구매`)
	// buyWords count only as the whole of a button's label.
	buyWords = phrasesOf(`buy, purchase, kaufen, bestellen, kopen, bestel, köp, köp nu, køb, køb nu, kjøp, kjøp nå, acheter, commander,
		comprar, lo quiero, agregar, añadir, adicionar, acquista, compra, cumpără, kup, kupuję, koupit, kúpiť, kupi, kupi odmah, kupite,
		купить, заказать, купити, придбати, купи, купи сега, поръчай, osta, pirkt, pirkti, megveszem, αγορά, شراء, خرید, beli, 购买, 購買, 購入`)
	// enquiryPhrases are the way to buy from a classified advert.
	enquiryPhrases = phrasesOf(`contact seller, contact the seller, message seller, contact supplier, make offer, make an offer,
		anbieter kontaktieren, verkäufer kontaktieren, nachricht schreiben, nachricht senden, contacter le vendeur, contactar al vendedor,
		contatta il venditore, contactar vendedor, написать продавцу, показать телефон, показать телефоны`)
	enquiryWords = phrasesOf(`kontaktieren, contacter, contactar, contatta, написать`)
	// goPhrases make a link to the cart of what would else put something in it.
	goPhrases = phrasesOf(`go to, view, przejdź, přejít, prejsť, idi, pojdi, перейти, перейдите, siirry, eiti, tovább, μετάβαση`)
	// choosePhrases ask for what a button to buy is waiting for.
	choosePhrases = phrasesOf(`select size, select a size, select your size, choose size, choose a size, choose your size,
		choose an option, select options, select styles, please select, größe wählen, größe auswählen, bitte wählen, kies je maat,
		kies een maat, välj storlek, vælg størrelse, velg størrelse, choisir une taille, choisissez une taille, choisissez votre taille,
		sélectionnez une taille, elige tu talla, selecciona una talla, selecciona tu talla, seleziona una taglia, scegli la taglia,
		selecione o tamanho, escolha o tamanho, wybierz rozmiar, vyberte velikost, выберите размер, beden seçiniz, اختر المقاس, サイズを選択,
		选择尺码, 選擇尺寸, 사이즈 선택`)
	// choiceWords label such a choice.
	choiceWords = phrasesOf(`size, color, colour, größe, farbe, maat, kleur, storlek, størrelse, taille, couleur, talla, talle, taglia,
		colore, tamanho, cor, mărime, rozmiar, kolor, velikost, veľkosť, veličina, размер, цвет, розмір, koko, méret, μέγεθος, beden, サイズ,
		尺码, 尺寸, 사이즈`)
	notifyPhrases = phrasesOf(`notify me, email me when, email when available, tell me when, let me know when, join the waitlist,
		join waitlist, benachrichtigen, benachrichtige mich, houd mij op de hoogte, bevaka, prévenez moi, me prévenir, m'avertir, avísame,
		avisadme, avvisami, avise me, me avise, anunță mă, powiadom o dostępności, powiadom mnie, сообщить о поступлении, сообщить о наличии,
		уведомить о поступлении, повідомити про наявність, gelince haber ver, 再入荷, 到货通知, 貨到通知, 재입고`)
)

// Stock. Phrases count anywhere in a short line, and words only as the whole of one.
var (
	soldOutPhrases = phrasesOf(`out of stock, sold out, soldout, not in stock, no stock, currently unavailable, temporarily unavailable,
		currently not available, no longer available, product is not available, item is not available, product is unavailable,
		item is unavailable, product unavailable, listing has ended, listing was ended, offer has expired, deal has ended, ausverkauft,
		vergriffen, nicht auf lager, nicht vorrätig, nicht lieferbar, nicht mehr lieferbar, nicht mehr verfügbar, derzeit nicht verfügbar,
		zurzeit nicht verfügbar, aktuell nicht verfügbar, leider nicht verfügbar, nicht zur verfügung, uitverkocht, niet op voorraad,
		niet leverbaar, niet meer leverbaar, niet meer te bestellen, niet meer beschikbaar, slutsåld, slut i lager, ej i lager,
		inte i lager, tillfälligt slut, udsolgt, utsolgt, ikke på lager, uppselt, rupture de stock, en rupture, épuisé, épuisée,
		hors stock, plus disponible, plus en stock, actuellement indisponible, produit indisponible, article indisponible,
		temporairement indisponible, agotado, agotada, sin stock, sin existencias, fuera de stock, producto no disponible,
		ya no está disponible, no hay stock, esaurito, esaurita, prodotto non disponibile, non più disponibile,
		attualmente non disponibile, al momento non disponibile, esgotado, esgotada, fora de estoque, sem estoque, sem stock,
		produto indisponível, stoc epuizat, nu este în stoc, lipsă stoc, brak w magazynie, brak na stanie, brak towaru, wyprzedany,
		wyprzedane, produkt niedostępny, chwilowo niedostępny, vyprodáno, není skladem, vypredané, nie je skladom, nie je na sklade,
		ni na zalogi, razprodano, rasprodano, rasprodato, nema na zalihi, nema na stanju, нет в наличии, нет на складе, распродано,
		товар закончился, нет в продаже, немає в наявності, нема в наявності, изчерпан, изчерпано, няма наличност, не е наличен,
		loppuunmyyty, ei varastossa, tilapäisesti loppu, läbi müüdud, välja müüdud, laost otsas, pole saadaval, izpārdots, nav noliktavā,
		išparduota, nėra sandėlyje, elfogyott, nincs készleten, nincs raktáron, εξαντλήθηκε, εξαντλημένο, tükendi, stokta yok, نفدت الكمية,
		نفذت الكمية, نفد من المخزون, نفذ من المخزون, غير متوفر حاليا, غير متوفر في المخزون, אזל מהמלאי, אזל במלאי, חסר במלאי, לא במלאי,
		ناموجود, स्टॉक में नहीं, hết hàng, stok habis, habis terjual, kehabisan stok, สินค้าหมด, 売り切れ, 売切れ, 在庫なし, 在庫切れ, 品切れ,
		完売, 缺货, 无货, 售罄, 已下架, 缺貨, 售完, 補貨中, 품절, 매진, 판매종료`)
	soldOutWords = phrasesOf(`unavailable, not available, sold, expired, nicht verfügbar, verkauft, niet beschikbaar, verkocht, indisponible,
		non disponible, vendu, no disponible, vendido, non disponibile, indisponível, indisponibil, niedostępny, nedostupné, nedostupno,
		nije dostupno, недоступен, отсутствует, продано, ei saatavilla, otsas, nav pieejams, nem elérhető, μη διαθέσιμο, غير متوفر, habis`)
	discontinuedWords = phrasesOf(`discontinued, discontinued item, discontinued product, this item has been discontinued,
		this product has been discontinued, descatalogado, fuori produzione, prodej skončil, predaj skončil, снят с производства,
		знято з виробництва, 販売終了, 生産終了, 단종`)
	inStockPhrases = phrasesOf(`in stock, instock, ready to ship, available now, available online, auf lager, vorrätig, sofort lieferbar,
		sofort verfügbar, sofort versandfertig, lagernd, op voorraad, direct leverbaar, i lager, på lager, en stock, en existencia,
		hay existencias, stock disponible, disponibilità immediata, in magazzino, em estoque, em stock, pronta entrega, în stoc,
		w magazynie, na stanie, produkt dostępny, skladem, skladom, na sklade, na zalogi, na zalihi, na stanju, в наличии, в наявності,
		в наличност, varastossa, laos, noliktavā, sandėlyje, készleten, raktáron, άμεσα διαθέσιμο, σε απόθεμα, stokta, stoklarımızda,
		متوفر في المخزون, במלאי, موجود در انبار, स्टॉक में, còn hàng, stok tersedia, มีสินค้า, 在庫あり, 在庫有り, 有货, 现货, 有貨, 現貨, 재고 있음`)
	inStockWords = phrasesOf(`available, erhältlich, verfügbar, lieferbar, beschikbaar, leverbaar, disponible, disponibile, disponível,
		disponibil, dostępny, dostupné, dostupno, raspoloživo, dobavljivo, наличен, saatavilla, saadaval, pieejams, διαθέσιμο, متوفر,
		موجود, tersedia`)
	preOrderPhrases = phrasesOf(`pre order, preorder, vorbestellen, vorbestellbar, vorbestellung, förbeställ, forudbestil, forhåndsbestill,
		précommande, précommander, preventa, preordina, preordine, pré venda, pré encomenda, precomandă, przedsprzedaż, předobjednat,
		predobjednať, предзаказ, передзамовлення, ennakkotilaa, előrendelés, προπαραγγελία, ön sipariş, 予約注文, 予約する, 预售, 預購, 예약구매`)
	backOrderPhrases = phrasesOf(`backorder, back order, backordered, back ordered, im rückstand, nachbestellt, nabestelling,
		en réapprovisionnement, bajo pedido, sob encomenda, под заказ, під замовлення, お取り寄せ`)
	productWords = phrasesOf(`product, item, article, artikel, produkt, produktet, produkten, varan, varen, produit, producto, artículo,
		prodotto, articolo, produto, artigo, produsul, towar, zboží, tovar, proizvod, artikl, izdelek, товар, товара, продукт, tuote,
		tuotetta, toode, prece, prekė, termék, προϊόν, المنتج, produk`)
	stockLabels = phrasesOf(`availability, stock, stock status, status, verfügbarkeit, lagerbestand, beschikbaarheid, voorraad,
		lagerstatus, disponibilité, disponibilidad, disponibilità, disponibilidade, estoque, disponibilitate, dostępność, dostupnost,
		dostupnosť, raspoloživost, razpoložljivost, zaloga, наличие, наявність, наличност, saatavuus, saadavus, pieejamība, elérhetőség,
		διαθεσιμότητα, stok durumu, stok, التوفر, حالة التوفر, זמינות, tình trạng, 在庫, 在庫数, 库存, 庫存, 재고`)
	// provisos make a line speak of something other than this product's stock, now and online.
	provisos = phrasesOf(`if, when, once, until, almost, nearly, soon, back in, notify, check, store, stores, pickup, pick up, collect, size,
		sizes, color, colour, variant, combination, similar, other, items, products, show, hide, wenn, falls, sobald, fast, bald, wieder,
		filiale, filialen, markt, abholung, größe, bijna, winkel, winkels, maat, butik, butiker, butikk, si, presque, bientôt, magasin,
		magasins, taille, casi, cuando, tienda, tiendas, talla, quasi, quando, negozio, taglia, quase, loja, lojas, tamanho, sklepie,
		sklepach, salonie, rozmiar, prodejně, prodejnách, predajni, predajniach, если, когда, почти, магазине, магазинах, размер,
		mağaza, mağazada, 場合, 店舗, 间近, 間近, 即将, 即將, 為止, 为止, 임박, 경우, 품절시, 품절 시`)
	negations = phrasesOf(`no, not, none, 0, nicht, nein, kein, niet, geen, ej, inte, ikke, non, pas, sin, não, sem, nu, nie, brak, ne, ni,
		není, nije, nema, не, нет, немає, няма, ei, pole, nav, nėra, nem, nincs, δεν, yok, غير, لا, לא, אין, नहीं, không, tidak, ไม่, 没, 沒, 无, 無`)
)

// resultPhrases are in the heading of a search.
var resultPhrases = phrasesOf(`results, result for, ergebnisse, suchergebnisse, treffer, resultaten, zoekresultaten, résultats, resultados,
	risultati, wyniki, výsledky, результаты, 検索結果, 搜索结果, 搜尋結果, 검색결과`)

// relatedPhrases head a list of other products.
var relatedPhrases = phrasesOf(`related, similar, also like, also bought, also viewed, also purchased, recently viewed, recommended,
	goes well with, bought together, bestsellers, best sellers, ähnliche, kauften auch, gerelateerde, relaterade, relaterede, similaires,
	aimerez aussi, relacionados, similares, correlati, simili, similare, podobne, související, похожие, схожі, benzer, 関連商品, 相关商品,
	相關商品, 관련상품, 관련 상품`)

// The labels of facts.
var (
	skuLabels = phrasesOf(`sku, sku code, sku no, sku number, sku id, product sku, item sku, item no, item number, item code, item id,
		product code, product no, product number, product id, product ref, article no, article number, article code, art no, stock code,
		stock no, stock number, catalog number, catalogue number, catalog no, catalogue no, cat no, item ref, our ref, ref no,
		reference number, product reference, reference code, article id, style id, style no, style number, style code, web id, web code,
		order code, listing id, ad id, artikelnummer, artikel nr, artikelnr, art nr, artnr, bestellnummer, bestell nr, best nr,
		produktnummer, produkt nr, artikelcode, productcode, productnummer, produktkod, varenummer, varenr, vörunúmer, référence, réf,
		référence produit, réf produit, réf article, code produit, code article, numéro d'article, n d'article, ugs, referencia,
		código de producto, código del producto, código producto, cód producto, código de artículo, número de artículo, código sku,
		codice prodotto, codice articolo, cod art, riferimento, código do produto, cód do produto, cód produto, cod produs, kod produktu,
		kod towaru, nr katalogowy, numer katalogowy, nr produktu, numer produktu, nr artykułu, numer artykułu, nr ref, indeks, kód zboží,
		kód tovaru, kód výrobku, katalogové číslo, katalógové číslo, objednací kód, číslo produktu, šifra, šifra artikla, šifra proizvoda,
		šifra izdelka, артикул, арт, код товара, код товару, код продукта, код на продукта, продуктов код, каталожен номер, tuotenumero,
		tuotekoodi, tuotenro, tootekood, preces kods, produkta kods, artikuls, prekės kodas, cikkszám, termékkód, κωδικός προϊόντος,
		ürün kodu, stok kodu, ürün no, ilan no, رمز المنتج, رقم المنتج, كود المنتج, מק"ט, מקט, کد محصول, کد کالا, شناسه محصول, mã sản phẩm,
		mã sp, mã hàng, kode produk, รหัสสินค้า, 商品番号, 商品管理番号, 商品コード, 品番, 商品编号, 商品编码, 货号, 商品編號, 商品貨號,
		貨號, 品號, 상품번호, 상품 번호, 상품코드, 상품 코드, 제품코드`)
	// codeLabels may also be those of a coupon or a postcode.
	codeLabels = phrasesOf(`item, article, art, id, style, code, part no, part number, artikel, código, cód, codice, kod, kodas, kods,
		kood, код, κωδικός, κωδ, mã`)
	gtinLabels = phrasesOf(`gtin, ean, ean code, ean nr, ean nummer, code ean, código ean, codice ean, kod ean, ean kod, gtin ean, ean gtin,
		upc, upc code, isbn, jan, janコード, barcode, bar code, streckkod, code barre, code barres, código de barras, kod kreskowy, štrih kod,
		штрихкод, штрих код, ribakood, vonalkód, barkod, 条形码, 國際條碼`)
	brandLabels = phrasesOf(`brand, brand name, marke, merk, varumärke, mærke, merke, marque, marca, marka, značka, brend, бренд,
		торговая марка, марка, tuotemerkki, kaubamärk, bränd, zīmols, prekės ženklas, μάρκα, الماركة, العلامة التجارية, מותג, برند,
		thương hiệu, merek, แบรนด์, ブランド, 品牌, 브랜드`)
)

// What stands by a price.
var (
	formerPhrases = phrasesOf(`was, rrp, msrp, mrp, m r p, list price, compare at, orig, original, originally, old price, previous price,
		uvp, statt, vorher, bisher, ehemaliger preis, alter preis, adviesprijs, ord pris, førpris, vejl pris, au lieu de, prix conseillé,
		ancien prix, prix initial, antes, precio anterior, precio de lista, preço anterior, pvpr, anziché, invece di, prezzo di listino,
		preț vechi, cena katalogowa, stara cena, stara cijena, původní cena, pôvodná cena, běžná cena, старая цена, стара ціна, tavahind,
		eredeti ár, giá gốc, giá niêm yết, giá thị trường, giá cũ, 定価, 通常価格, 参考価格, 希望小売価格, 原价, 原價, 市價, 市场价, 市場價,
		建議售價, 정가, 정상가, 소비자가, retail price, market price, lowest price in, najniższa cena, niedrigster preis`)
	// usualPhrases name a price that is a former one only where a lower stands by it.
	usualPhrases = phrasesOf(`regular, reg, normal, normally, standard, before, normalpreis, regulärer preis, normale prijs, van, før,
		normalpris, ordinarie, tidigare, habituel, avant, habitual, de r$, prima, cena regularna, обычная цена, normaalihinta, norm`)
	salePhrases = phrasesOf(`now, sale price, special price, our price, your price, offer price, deal price, jetzt, nur, sonderpreis,
		angebotspreis, unser preis, ihr preis, nu, nå, nyt, tilbud, maintenant, prix spécial, notre prix, ahora, oferta, agora, por r$,
		ora, prezzo speciale, teraz, cena promocyjna, naše cena, akční cena, новая цена, со скидкой, giá bán, giá khuyến mãi, 販売価格, 特価,
		本店价, 现价, 特价, 特價, 優惠價, 할인가`)
	grossPhrases = phrasesOf(`inc vat, incl vat, including vat, vat included, incl tax, tax incl, tax included, inc gst, incl gst,
		inkl mwst, inkl ust, incl btw, inkl moms, inkl mva, ttc, iva incluido, con iva, com iva, iva inclusa, cu tva, z vat, brutto, s dph,
		z ddv, с ндс, з пдв, с ддс, sis alv, με φπα, kdv dahil, 税込, 含稅`)
	apartPhrases = phrasesOf(`save, saving, savings, off, shipping, delivery, postage, order, orders, over, month, monthly, mo, payment,
		payments, coupon, total, subtotal, cashback, emi, versand, sparen, ersparnis, monat, monatlich, mtl, verzending, bespaar, maand,
		frakt, spara, spar, mån, livraison, économisez, économie, mois, éco part, éco participation, envío, ahorra, ahorras, ahorro, cuotas,
		mes, meses, spedizione, risparmi, risparmia, mese, frete, portes, economize, poupe, juros, parcelas, livrare, economisești,
		dostawa, oszczędzasz, rata, raty, doprava, ušetříte, ušetríte, měsíčně, mesačne, dostava, ušteda, доставка, экономия, выгода, мес,
		месяц, кредит, рассрочка, szállítás, kargo, taksit, tiết kiệm, 每期, 分期, 送料, 运费, 運費, 배송비, 적립`)
	pricePhrases = phrasesOf(`price, preis, prijs, pris, prix, precio, prezzo, preço, preț, cena, cijena, цена, ціна, hinta, hind, kaina,
		ár, τιμή, fiyat, fiyatı, السعر, מחיר, قیمت, giá, harga, ราคา, 価格, 价格, 售价, 價格, 售價, 網路價, 판매가`)
	netPhrases = phrasesOf(`ex tax, excl, excluding, ex vat, exc vat, ex gst, without vat, before tax, netto, ohne mwst, zzgl mwst, exkl,
		ekskl, eks mva, ht, hors taxe, hors taxes, sin iva, sem iva, senza iva, iva esclusa, fără tva, bez vat, bez dph, brez ddv, bez pdv,
		без ндс, без пдв, без ддс, χωρίς φπα, kdv hariç, 税抜, 税別, 未稅`)
	measurePhrases = phrasesOf(`unit price, price per, grundpreis, kilopreis, literpreis, prijs per, jämförpris, jfr pris, jmf, prix au,
		precio por, prezzo al, preço por, cena za, měrná cena, цена за, kilohinta, egységár`)
)

// The words of classes and ids, as [nameWords] gives them.
var (
	struckNames = phrasesOf(`old, was, compare, strike, striked, strikeout, strikethrough, struck, line through, linethrough, crossed,
		rrp, msrp, mrp, uvp, previous, before, original, former, list price, retail price, standard price, price list, price standard,
		oldprice, priceold, wasprice, listprice, originalprice, streichpreis, pseudoprice, barre, tachado, antes, anterior, antigo, preco de,
		barrato, stara`)
	usualNames = phrasesOf(`regular, normal, normalprice, regprice, non discounted, non sale, full price`)
	skuNames   = phrasesOf(`sku, product code, product reference, product number, item number, article number, artnr`)
	saleNames  = phrasesOf(`sale, sales, special, final, now, current, actual, new, offer, promo, discounted, reduced, best`)
	apartNames = phrasesOf(`related, recommend, recommended, recommendation, recommendations, upsell, upsells, up sell, up sells, crosssell,
		crosssells, cross sell, cross sells, similar, recently, minicart, mini cart, cart drawer, announcement, product card, product tile`)
	// Amounts in these are not prices of goods, but what they say of stock may be true.
	feeNames = phrasesOf(`shipping, delivery, installment, installments, instalment, instalments, klarna, afterpay, affirm, finance,
		financing, tier, tiers, saving, savings, monthly, warranty`)
	measureNames = phrasesOf(`unit price, unitprice, price unit, price per, per unit, ppu, grundpreis`)
	netNames     = phrasesOf(`price tax, excluding tax, without tax, ex tax, ex vat, exvat, excl, net price, price net, netto`)
	optionNames  = phrasesOf(`swatch, swatches, sizes, size list, size item, size select, size selector, size picker, size button, size box,
		product size, variant, variants, option, options, colors, colours, filter, filters, legend, tooltip, modal, popup, pickup, stores,
		review, reviews`)
	stockNames = phrasesOf(`stock, availability, available, unavailable, inventory, sold, soldout, outofstock, instock, status`)
	cartNames  = phrasesOf(`add to cart, add cart, addcart, cart add, tocart, add to basket, addtobasket, add basket, basket add,
		add to bag, addtobag, buy button, buybutton, btn buy, buy btn, button buy, buy now, buynow, button cart, atc`)
	buttonNames   = phrasesOf(`btn, button`)
	disabledNames = phrasesOf(`disabled, inactive, unavailable, sold out, soldout, out of stock`)
)
