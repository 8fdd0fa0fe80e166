// Jolt.h must come before Jolt's other headers.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "../physics_scenes.hpp"

namespace talus::bench {
namespace {

constexpr JPH::ObjectLayer ground_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;
constexpr JPH::uint capacity = 1 << 16;

JPH::Vec3 to_jolt(const DVec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

JPH::Ref<JPH::Shape> make_box(const DBox& box) {
  const JPH::Vec3 half = to_jolt(box.size() / 2.0);
  const JPH::Ref<JPH::BoxShape> shape = new JPH::BoxShape(half, std::min(JPH::cDefaultConvexRadius, half.ReduceMin()));
  shape->SetDensity(scene_density);
  return shape.GetPtr();
}

// Jolt's process-wide registry, for as long as one engine lives.
struct Library {
  Library() {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
  }
  ~Library() {
    JPH::UnregisterTypes();
    delete std::exchange(JPH::Factory::sInstance, nullptr);
  }
};

class JoltEngine final : public Engine {
 public:
  explicit JoltEngine(const Scene& scene) {
    layers_.MapObjectToBroadPhaseLayer(ground_layer, JPH::BroadPhaseLayer(0));
    layers_.MapObjectToBroadPhaseLayer(moving_layer, JPH::BroadPhaseLayer(1));
    pairs_.EnableCollision(moving_layer, ground_layer);
    pairs_.EnableCollision(moving_layer, moving_layer);
    filter_ = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(layers_, 2, pairs_, 2);
    system_.Init(capacity, 0, capacity, capacity, layers_, *filter_, pairs_);

    add({make_box({{-200, -2, -200}, {200, 0, 200}}),
         {0, -1, 0},
         JPH::Quat::sIdentity(),
         JPH::EMotionType::Static,
         ground_layer});
    for (const SceneBody& body : scene) bodies_.push_back(add(describe(body)));
    system_.OptimizeBroadPhase();
  }

  void step() override { system_.Update(1.0F / 60, 1, &scratch_, &jobs_); }
  bool all_asleep() const override { return system_.GetNumActiveBodies(JPH::EBodyType::RigidBody) == 0; }

  Summary summary() const override {
    Summary summary{.bodies = bodies_.size()};
    for (const JPH::Body* body : bodies_) {
      summary.mass += 1 / body->GetMotionProperties()->GetInverseMass();
      summary.mean_height += body->GetCenterOfMassPosition().GetY() / static_cast<double>(bodies_.size());
    }
    return summary;
  }

 private:
  static JPH::BodyCreationSettings describe(const SceneBody& body) {
    const Quat& q = body.pose.rotation;
    const JPH::Quat rotation(q.x, q.y, q.z, q.w);
    if (body.boxes.size() == 1) {
      return {make_box(body.boxes[0]), to_jolt(body.pose.to_world(body.boxes[0].centre())), rotation,
              JPH::EMotionType::Dynamic, moving_layer};
    }
    JPH::StaticCompoundShapeSettings compound;
    for (const DBox& box : body.boxes) compound.AddShape(to_jolt(box.centre()), JPH::Quat::sIdentity(), make_box(box));
    return {compound.Create().Get(), to_jolt(body.pose.position), rotation, JPH::EMotionType::Dynamic, moving_layer};
  }

  const JPH::Body* add(JPH::BodyCreationSettings settings) {
    settings.mFriction = scene_friction;
    const JPH::Body* body = system_.GetBodyInterface().CreateBody(settings);
    system_.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);
    return body;
  }

  Library library_;
  JPH::TempAllocatorImpl scratch_{256 << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
  JPH::ObjectLayerPairFilterTable pairs_{2};
  std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> filter_;
  JPH::PhysicsSystem system_;
  std::vector<const JPH::Body*> bodies_;
};

}  // namespace

std::unique_ptr<Engine> make_jolt_engine(const Scene& scene) { return std::make_unique<JoltEngine>(scene); }

}  // namespace talus::bench
