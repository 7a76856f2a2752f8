# Every parameter, at its default. Copy this file, uncomment what you change, and pass it as params_file.
# For one node only, put that node's name in place of /**.
/**:
  ros__parameters:

    # Configure and activate at start; off leaves it to a lifecycle manager.
    # autostart: true

    # Take the time from `/clock`.
    # use_sim_time: false

    # A camera index, device, video, image folder, bag, tracks file, stream URL or /image/topic.
    # source: "0"

    # The colour topic, where the source is a bag with several.
    # topic: ""

    # Registered depth topic, where the source is a topic.
    # depth: ""

    # CameraInfo topic, where the source is a topic.
    # camera_info: ""

    # Play a recording again and again.
    # loop: false

    # Pass on only four to eight frames a second while nobody is in view.
    # doze: true

    # A tracks file of the source, replayed in place of the pose and detector nodes.
    # tracks: ""

    # Hold a recording back until this many listen; launch and `up` count their own nodes.
    # wait_for_subscribers: 0

    # Take the camera node's pictures as JPEG, for a node on another machine.
    # compressed: false

    # Folder of pretrained weights, searched before ATTENTION_ROS_MODELS and the cache.
    # models: ""

    # `auto` runs perception on CUDA where ONNX Runtime has it.
    # device: "auto"

    # CPU threads for each perception network.
    # threads: 1

    # An Ultralytics pose model: a name, or a .pt or .onnx file.
    # pose_weights: "yolo11n-pose"

    # Confidence that a newcomer needs to count as a person.
    # person_threshold: 0.6

    # The most people followed at once; the largest are kept.
    # max_people: 8

    # An Ultralytics detector: a name, or a .pt or .onnx file.
    # detector_weights: "yolo11n"

    # Looks a second while hands move; half as many at rest.
    # detector_rate_hz: 5.0

    # The weakest detection kept as a candidate.
    # detector_threshold: 0.01

    # Also find whatever the hands are on, whether or not it has a class.
    # held_objects: true

    # A file from `train held`, in place of the shipped one.
    # held_weights: ""

    # Also look closely around each person's hands.
    # hand_crops: true

    # `relational`, `heatmap`, `nearest`, `head-ray`, or a file from `train`.
    # model: "relational"

    # Probability that something is attended, needed to answer; one object with 0.5 is enough.
    # threshold: 0.78

    # Comma-separated classes that may be reported; empty for all.
    # classes: ""

    # Comma-separated classes that are never reported.
    # ignore_classes: ""

    # The task the person is known to be doing; empty to infer it.
    # task: ""

    # Id of the primary person; empty for the largest in view.
    # person: ""

    # Detections that arrive later than this are dropped.
    # max_detection_age_s: 1.0

    # Find gaze and object positions in 3D wherever there is depth.
    # use_depth: true

    # A file from `train gaze`, in place of the shipped one.
    # gaze_weights: ""

    # How long people or detections may be silent before the state is `no_input`.
    # input_timeout_s: 0.9
