description: >-
  Does active learning beat picking at random? Eleven or twelve strategies for each task, with alqa's
  default learners, on 21 data sets. The strategies were named, and this file was committed, before it
  ran. The development sets chose the learners and the recommended strategies, so they count in no
  headline.
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
precision: int8
int8_form: avx2

pooled:
  all:
    [homes, restaurants, drug_events, [clinc150, clinc150_balanced], hwu64, banking, nagtegaal,
     [literature, politics, science], bc5cdr]
  fields: [homes, restaurants, drug_events]
  classes: [[clinc150, clinc150_balanced], hwu64, banking, nagtegaal]
  spans: [[literature, politics, science], bc5cdr]
  fields-development: [buses, events, weather]
  classes-development: [banking77, hotels, kitchenham]
  spans-development: [[ai, music], wnut17]
names:
  all: All tasks
  fields-development: Fields, development sets
  classes-development: Classes, development sets
  spans-development: Spans, development sets
figures:
  headline:
    arms: [random, margin, badge, recommended, full]
    datasets: [homes, restaurants, drug_events, clinc150, hwu64, banking, nagtegaal, politics, bc5cdr]
    width: page
    columns: 3
    bands: false
  gains:
    kind: pooled
    group: all
    arms: [recommended, margin, margin_dropout, bald, kmeans, kcenter, badge] # those of every task
    width: page

datasets:
  homes: &fields
    task: fields
    model: deepset/tinyroberta-squad2
    strategies:
      [random, recommended, least_confidence, margin, margin_dropout, bald, kmeans, kcenter, badge,
       uncertainty_herding, likely_answer, full]
    budget: {batch: [8, 8, 16, 32, 64]}
    pool_per_seed: 400
    questions:
      area: In which area is the home?
      visit_date: On what date is the visit?
    pool: {source: fields/homes/pool}
    test: {source: fields/homes/test}
  restaurants:
    <<: *fields
    questions:
      people: For how many people is the booking?
      date: On what date is the booking?
      time: At what time is the booking?
      first_name: What is the first name?
      last_name: What is the last name?
    reading: {skip_unusable: true} # two values in the pool are part of a longer number
    pool: {source: fields/restaurants/pool}
    test: {source: fields/restaurants/test, sample: 500}
  drug_events:
    <<: *fields
    questions:
      age: How old is the patient?
      sex: What is the sex of the patient?
      dosage: What is the dose of the drug?
      route: By which route was the drug given?
    pool: {source: fields/drug_events/pool}
    test: {source: fields/drug_events/test, sample: 500}
  buses:
    <<: *fields
    strategies: # all that apply
      [random, recommended, least_confidence, margin, margin_dropout, bald, kmeans, kcenter, badge,
       uncertainty_herding, likely_answer, full, entropy, least_confidence_dropout, entropy_dropout,
       mean_std, batch_bald, vote_entropy, typiclust, probcover, discriminative, cal, anchoral,
       gradient_herding, density, nsp, longest, idds, huds, ngram_coverage]
    questions:
      from_location: Where does the bus leave from?
      to_location: Where does the bus go to?
      leaving_date: On what date does the bus leave?
    pool: {source: fields/buses/pool}
    test: {source: fields/buses/test}
  events:
    <<: *fields
    questions:
      city_of_event: In which city is the event?
      subcategory: What kind of event is it?
      date: On what date is the event?
      event_name: What is the name of the event?
    pool: {source: fields/events/pool}
    test: {source: fields/events/test}
  weather:
    <<: *fields
    questions:
      city: Which city?
      state: Which state?
      country: Which country?
      timeRange: For what time is the forecast?
      condition_description: What kind of weather is asked about?
    pool: {source: fields/weather/pool}
    test: {source: fields/weather/test}

  clinc150: &classes
    task: text_classification
    model: sentence-transformers/all-MiniLM-L6-v2
    strategies:
      [random, recommended, least_confidence, margin, margin_dropout, bald, kmeans, kcenter, badge,
       typiclust, bait, longest, full]
    budget: {batch: [50, 50, 100, 200, 400]}
    pool_per_seed: 2000
    classes: ../classes/clinc150.yml
    pool: {source: intents/clinc150/pool}
    test: {source: intents/clinc150/test, sample: 1000}
  clinc150_balanced:
    <<: *classes
    pool: {source: intents/clinc150_balanced/pool}
    test: {source: intents/clinc150_balanced/test, sample: 1000}
  hwu64:
    <<: *classes
    budget: {batch: [25, 25, 50, 100, 200]}
    classes: ../classes/hwu64.yml
    pool: {source: intents/hwu64/pool}
    test: {source: intents/hwu64/test, sample: 1000}
  banking77:
    <<: *classes
    strategies: # all that apply
      [random, recommended, least_confidence, margin, margin_dropout, bald, kmeans, kcenter, badge,
       typiclust, bait, longest, full, entropy, least_confidence_dropout, entropy_dropout, mean_std,
       batch_bald, vote_entropy, probcover, discriminative, cal, anchoral, gradient_herding, egl,
       density, nsp, idds, huds, ngram_coverage]
    budget: {batch: [25, 25, 50, 100, 200]}
    classes: ../classes/banking77.yml
    pool: {source: intents/banking77/pool}
    test: {source: intents/banking77/test, sample: 1000}
  banking: &several
    <<: *classes
    multi_label: true
    budget: {batch: [16, 16, 32, 64]}
    pool_per_seed: 400
    classes: ../classes/banking.yml
    pool: {source: multi_label/banking/pool}
    test: {source: multi_label/banking/test}
  hotels:
    <<: *several
    classes: ../classes/hotels.yml
    pool: {source: multi_label/hotels/pool}
    test: {source: multi_label/hotels/test}
  nagtegaal: &rare
    <<: *classes
    metric: macro_f1
    budget: {batch: [16, 16, 32, 64, 128]}
    pool_per_seed: 700
    max_tokens: 256
    classes: [include, exclude]
    pool: null
    test: null
    split: {source: rare/nagtegaal, test: 700}
  kitchenham:
    <<: *rare
    split: {source: rare/kitchenham, test: 700}

  literature: &spans
    task: spans
    model: FacebookAI/roberta-base
    strategies:
      [random, recommended, mnlp, margin, margin_dropout, bald, kmeans, kcenter, badge,
       uncertainty_herding, likely_answer, full]
    budget: {unit: words, batch: [300, 300, 600, 1200]}
    pool_per_seed: 200
    types:
      [award, book, country, event, literarygenre, location, magazine, misc, organisation, person,
       poem, writer]
    pool: {source: spans/crossner_literature/dev}
    test: {source: spans/crossner_literature/test, sample: 200}
  politics:
    <<: *spans
    types:
      [country, election, event, location, misc, organisation, person, politicalparty, politician]
    pool: {source: spans/crossner_politics/dev}
    test: {source: spans/crossner_politics/test, sample: 200}
  science:
    <<: *spans
    types:
      [academicjournal, astronomicalobject, award, chemicalcompound, chemicalelement, country,
       discipline, enzyme, event, location, misc, organisation, person, protein, scientist, theory,
       university]
    pool: {source: spans/crossner_science/dev}
    test: {source: spans/crossner_science/test, sample: 200}
  bc5cdr:
    <<: *spans
    types: [Chemical, Disease]
    pool_per_seed: 300
    pool: {source: spans/bc5cdr/train, sample: 1200}
    test: {source: spans/bc5cdr/test, sample: 300}
  ai:
    <<: *spans
    types:
      [algorithm, conference, country, field, location, metrics, misc, organisation, person,
       product, programlang, researcher, task, university]
    pool: {source: spans/crossner_ai/dev}
    test: {source: spans/crossner_ai/test, sample: 200}
  music:
    <<: *spans
    types:
      [album, award, band, country, event, location, misc, musicalartist, musicalinstrument,
       musicgenre, organisation, person, song]
    pool: {source: spans/crossner_music/dev}
    test: {source: spans/crossner_music/test, sample: 200}
  wnut17:
    <<: *spans
    types: [corporation, creative-work, group, location, person, product]
    pool_per_seed: 400
    pool: {source: spans/wnut17/train, sample: 1200}
    test: {source: spans/wnut17/test, sample: 400}
