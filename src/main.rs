use lifescope::{engine::*, formats::*, life::*};
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let arg = |k: &str| a.iter().position(|x| x == k).map(|i| a[i + 1].clone());
    let t = std::time::Instant::now();
    let mut p = Pattern::default();
    let start = if let Some(n) = arg("--soup") {
        let n = n.parse().unwrap();
        p.rule = arg("--rule").unwrap_or("life".into()).parse().unwrap();
        Start {
            seed: Seed::Soup(Soup { area: Rect::centred(n, n), density: 0.5, seed: 1 }),
            rule: p.rule.clone(),
            generation: 0,
        }
    } else {
        p = open(a[2].as_ref(), &Default::default())
            .unwrap_or_else(|e| {
                eprintln!("{e}");
                std::process::exit(1)
            })
            .pattern;
        p.start()
    };
    let t0 = t.elapsed();
    let mut setup = EngineSetup::default();
    setup.kernel = arg("--kernel").unwrap_or_default().parse().unwrap();
    let mut e = setup
        .engine(match arg("--engine").as_deref() {
            Some("gpu") => EngineKind::Gpu,
            Some("hashlife") => EngineKind::HashLife,
            Some("reference") => EngineKind::Reference,
            _ => EngineKind::Auto,
        })
        .unwrap();
    let t1 = t.elapsed();
    e.load(&start, &Default::default()).unwrap();
    let t2 = t.elapsed();
    let n = parse_count(&arg("--generations").unwrap()).unwrap();
    e.advance(n.min(16)).unwrap();
    let t3 = t.elapsed();
    e.advance(n - n.min(16)).unwrap();
    let t4 = t.elapsed();
    let s = e.summary().unwrap();
    if let Some(o) = arg("--output") {
        p.cells = e.cells(Rect::WORLD).unwrap();
        save(o.as_ref(), &p, &Default::default()).unwrap();
    }
    println!(
        "{}",
        serde_json::json!({"generation": e.generation(), "population": s.population as u64, "bounds": s.bounds.map(|b| serde_json::json!({"x": b.left, "y": b.top, "width": b.width(), "height": b.height()}))})
    );
    eprintln!(
        "read {t0:?} open {:?} load {:?} first {:?} step {:?} end {:?} {}",
        t1 - t0,
        t2 - t1,
        t3 - t2,
        t4 - t3,
        t.elapsed() - t4,
        e.kind()
    );
}
